#pragma once

#include "runner/tournament/settings.hpp"

namespace snakeladder {

// A match as the engine played it, in JSON, for a viewer that knows no rules. Its form is the type
// Replay in page/types.js.
std::string replay_json(const MatchRecord& match, const TournamentSettings& settings,
                        std::span<const Entrant> entrants);

}  // namespace snakeladder
