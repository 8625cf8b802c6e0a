#pragma once

#include <string>
#include <vector>

namespace snakeladder {

// Splits as a shell does, with quotes and backslashes, but expands nothing. Throws
// std::invalid_argument for an open quote.
std::vector<std::string> split_shell_words(std::string_view line);

// The text as one word of a shell script.
std::string shell_quoted(std::string_view text);

}  // namespace snakeladder
