#pragma once

#include "runner/config/config.hpp"
#include "storage/database.hpp"

namespace snakeladder {

// A scenario that is taken out of the config keeps its matches, but leaves the overall rating.

// `run` and `ladder` call this in the transaction that opens the tournament.
void save_current_scenarios(const Database& database, const Config& config);

// Says for each stored scenario whether the config had it when it was last played.
std::vector<bool> current_scenarios(const Database& database);

}  // namespace snakeladder
