#pragma once

#include "storage/database.hpp"

namespace snakeladder {

// Copies the tables, views, indexes and triggers that a user has added to a database. Throws
// std::invalid_argument, naming the first that cannot be copied.
void copy_additions(const Database& from, Database& to);

}  // namespace snakeladder
