#pragma once

#include <span>
#include <string>
#include <vector>

#include "runner/base/table.hpp"
#include "runner/schedule/contest.hpp"

namespace snakeladder {

// These take a knockout's standings, and the names of all entrants by id.

// A row for each pairing, round by round and from the top.
Table bracket_table(const ContestStandings& knockout, std::span<const std::string> names);
// As a tree, for a terminal.
std::vector<std::string> draw_bracket(const ContestStandings& knockout,
                                      std::span<const std::string> names);

}  // namespace snakeladder
