#pragma once

#include <span>

#include "storage/database.hpp"

namespace snakeladder {

// Gives what to call each of the entrants at one table. That is its name, or NAME@VERSION if
// another version of the same bot sits there too.
std::vector<std::string> seat_names(std::span<const Entrant> seated);
std::vector<std::string> seat_names(const MatchRecord& match, const Database& database);

// Gives the same, but tells copies of a bot apart, as in "greedy (seat 2)".
std::vector<std::string> distinct_seat_names(const MatchRecord& match, const Database& database);

}  // namespace snakeladder
