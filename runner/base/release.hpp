#pragma once

#include <string>

namespace snakeladder {

// Returns the number of this release, such as "1.0.0".
std::string release();

}  // namespace snakeladder
