#pragma once

#include <string>

#include "storage/database.hpp"

namespace snakeladder {

// Says how each snake of a stored match ended, with the evidence. The text is printable.
std::string explain_match(const Database& database, MatchId id);

}  // namespace snakeladder
