#pragma once

#include <string>
#include <vector>

namespace snakeladder {

// Splits as a shell does, with quotes and backslashes, but expands nothing. Throws
// std::invalid_argument for an open quote.
std::vector<std::string> split_shell_words(std::string_view line);

// Splits at white space and at any of `separators`. Quotes have no meaning here.
std::vector<std::string> words_in(std::string_view text, std::string_view separators = "");

// Quotes the text as one word of a shell script.
std::string shell_quoted(std::string_view text);

}  // namespace snakeladder
