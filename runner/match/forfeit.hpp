#pragma once

#include <string>

#include "runner/values/forfeit.hpp"

namespace snakeladder {

// In a few words, such as "exited with status 1".
std::string describe(const Forfeit& forfeit);

}  // namespace snakeladder
