#pragma once

#include <string>

namespace snakeladder {

// Returns the first error in a build's log, as one printable line of up to 300 columns. It is empty
// if no line looks like an error.
std::string first_error(std::string_view log);

// Quotes ten lines from the first error on, or the last ten if there is no such error.
std::string quoted_from_first_error(std::string_view log);

}  // namespace snakeladder
