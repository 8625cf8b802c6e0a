#pragma once

#include "runner/stored/entrant_names.hpp"
#include "storage/database.hpp"

namespace snakeladder {

// Lets a reader ask the config of the database, and its store, what NAME@prev means. Their files
// are read only when it asks, and none is written. The result may outlive the database.
PreviousInStore previous_in_store_of(const Database& database);

}  // namespace snakeladder
