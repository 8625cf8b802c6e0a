#pragma once

#include <string>

#include "runner/values/forfeit.hpp"

namespace snakeladder {

// Describes a forfeit in a few words, such as "exited with status 1".
std::string describe(const Forfeit& forfeit);

}  // namespace snakeladder
