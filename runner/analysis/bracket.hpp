#pragma once

#include <span>
#include <string>
#include <vector>

#include "runner/base/table.hpp"
#include "runner/schedule/contest.hpp"

namespace snakeladder {

// These take the standings of a contest with a bracket, and the names of all entrants by id.

// Gives a row for each pairing, round by round and from the top.
Table bracket_table(const ContestStandings& contest, std::span<const std::string> names);
// Draws the bracket for a terminal. If it is not one tree, its duels are listed instead.
std::vector<std::string> draw_bracket(const ContestStandings& contest,
                                      std::span<const std::string> names);

}  // namespace snakeladder
