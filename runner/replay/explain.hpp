#pragma once

#include <string>

#include "runner/stored/author.hpp"

namespace snakeladder {

// Says how each snake of a stored match ended, with the evidence. The text is printable. An
// author gets no machine's name, and no evidence of other bots' forfeits.
std::string explain_match(const Database& database, MatchId id,
                          const std::optional<Author>& author);

}  // namespace snakeladder
