#pragma once

#include <span>
#include <string>
#include <vector>

#include "runner/base/table.hpp"
#include "runner/schedule/contest.hpp"

namespace snakeladder {

// These take the sittings of a contest, and the names of all entrants by id. They number rounds
// and tables from 1, as the progress line does.

// Gives a row for each bot in each round.
Table rounds_table(std::span<const ContestStandings::Sitting> sittings,
                   std::span<const std::string> names);
// Gives a line for each table or bye, for a terminal. Of a long contest it gives the last rounds.
std::vector<std::string> draw_rounds(std::span<const ContestStandings::Sitting> sittings,
                                     std::span<const std::string> names);

}  // namespace snakeladder
