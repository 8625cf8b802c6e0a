#pragma once

#include <filesystem>
#include <string>

namespace snakeladder {

// Moves the matches of a machine, such as lab/lab1, or of all machines under a name, such as lab,
// into a new database beside this one, and says what it has done.
//
// The new file is whole and on the disk before one transaction removes the matches here. So a kill
// at any moment leaves each match in one file or in both.
//
// Throws std::invalid_argument if the name is unknown, or if later play depended on the matches.
void discard_machine(const std::filesystem::path& file, const std::string& name);

}  // namespace snakeladder
