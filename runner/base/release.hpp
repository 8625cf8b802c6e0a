#pragma once

#include <string>

namespace snakeladder {

// Such as "1.0.0".
std::string release();

}  // namespace snakeladder
