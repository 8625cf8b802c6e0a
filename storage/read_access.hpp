#pragma once

#include "storage/database_file.hpp"
#include "storage/sqlite.hpp"

namespace snakeladder {

// Connects to a database so that all that was committed can be read. It needs neither the right to
// write nor room on the disk beside the file, also if the file's writer was killed.
SqliteConnection connect_to_read(const fs::path& path);

}  // namespace snakeladder
