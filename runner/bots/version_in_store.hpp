#pragma once

#include "runner/stored/entrant_names.hpp"
#include "storage/database.hpp"

namespace snakeladder {

// Lets a reader ask the config of the database, and its store, what NAME@prev or NAME@git/REF
// means. Their files are read only when it asks, and none is written. The result may outlive the
// database.
VersionInStore version_in_store_of(const Database& database);

}  // namespace snakeladder
