#pragma once

#include <string>

namespace snakeladder {

std::string host_name();

// Gives the path of the program that is running.
std::string own_program();

}  // namespace snakeladder
