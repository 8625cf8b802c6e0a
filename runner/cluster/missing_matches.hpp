#pragma once

#include "storage/database.hpp"

namespace snakeladder {

// Says whether the database holds its whole plan or contest, and otherwise what it lacks.
std::string describe_missing(const Database& database);

}  // namespace snakeladder
