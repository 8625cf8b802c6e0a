#pragma once

#include <string>

#include "runner/base/descriptor.hpp"

namespace snakeladder {

// Gives the text of a new config in `folder`: the settings of a tournament, without its seed, and
// its best bots at the versions that played, best first. Copies those into the folder's store.
// Warns if the cut is not certain. Throws std::invalid_argument.
std::string config_of_finalists(const fs::path& file, std::size_t count, const fs::path& folder);

}  // namespace snakeladder
