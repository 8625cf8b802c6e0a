#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "storage/records.hpp"

namespace snakeladder {

// Gives each entrant the name that its seeds are made from.
std::vector<Entrant> under_seed_names(std::vector<Entrant> entrants);

// Gives the seed of the group that these bots play in this round. `command` is a word such as "run"
// or "ladder". A seed is below 2^49, so that a spreadsheet, which keeps 15 digits, shows it whole.
Seed group_seed(std::int64_t tournament_seed, std::string_view command, const Scenario& scenario,
                std::int64_t round, std::span<const EntrantId> seats,
                std::span<const Entrant> entrants);

}  // namespace snakeladder
