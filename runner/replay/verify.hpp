#pragma once

#include "storage/database.hpp"

namespace snakeladder {

// Plays stored matches again from their moves: one, or all and then the ferret's counts too.
// Reports each that differs from what is stored, and returns how many were played.
std::int64_t verify_matches(const Database& database, std::optional<MatchId> only,
                            const std::function<void(const std::string&)>& report);

}  // namespace snakeladder
