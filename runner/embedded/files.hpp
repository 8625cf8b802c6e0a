#pragma once

#include <string_view>

namespace snakeladder {

// Gives a file that the build put into the program, by its name in embed.cmake.
std::string_view embedded_file(std::string_view name);

}  // namespace snakeladder
