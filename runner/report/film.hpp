#pragma once

#include "runner/tournament/terms.hpp"

namespace snakeladder {

// A match as the engine played it, in JSON, for a viewer that knows no rules. Its form is the type
// Film in page/types.js.
std::string film_of(const MatchRecord& match, const Terms& terms,
                    std::span<const Entrant> entrants);

}  // namespace snakeladder
