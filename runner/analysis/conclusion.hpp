#pragma once

#include "storage/database.hpp"

namespace snakeladder {

// Says what the test, sweep or tuning run in a database has found, in a few lines of which the
// first is the answer. Gives no line for a tournament, whose answer is its ranking.
std::vector<std::string> conclusion_of(const Database& database);

}  // namespace snakeladder
