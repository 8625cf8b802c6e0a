#include "runner/base/shell_words.hpp"

#include <algorithm>

#include "runner/base/strings.hpp"

namespace snakeladder {

std::vector<std::string> split_shell_words(std::string_view line) {
  std::vector<std::string> words;
  bool in_word = false;
  char quote = 0;
  for (std::size_t at = 0; at < line.size(); ++at) {
    const char letter = line[at];
    if (quote == 0 && std::isspace(static_cast<unsigned char>(letter)) != 0) {
      in_word = false;
      continue;
    }
    if (!in_word) {
      in_word = true;
      words.emplace_back();
    }
    // Within double quotes, a backslash escapes only the characters that are special there.
    const bool escapes = letter == '\\' && quote != '\'' && at + 1 < line.size() &&
                         (quote == 0 || mentions("\"\\$`", {line.substr(at + 1, 1)}));
    if (escapes) {
      ++at;
      words.back() += line[at];
    } else if (quote == 0 && (letter == '\'' || letter == '"')) {
      quote = letter;
    } else if (quote != 0 && letter == quote) {
      quote = 0;
    } else {
      words.back() += letter;
    }
  }
  if (quote != 0) {
    refuse("the command has an unclosed {}", quote);
  }
  return words;
}

std::vector<std::string> words_in(std::string_view text, std::string_view separators) {
  const std::string gaps = std::string(separators) + " \t\n";
  std::vector<std::string> words;
  std::size_t start = text.find_first_not_of(gaps);
  while (start != std::string_view::npos) {
    const std::size_t end = text.find_first_of(gaps, start);
    words.emplace_back(text.substr(start, end - start));
    start = text.find_first_not_of(gaps, end);
  }
  return words;
}

std::string shell_quoted(std::string_view text) {
  const auto is_plain = [](char letter) {
    return std::isalnum(static_cast<unsigned char>(letter)) != 0 ||
           std::string_view("_-./:@+").find(letter) != std::string_view::npos;
  };
  if (!text.empty() && std::ranges::all_of(text, is_plain)) {
    return std::string(text);
  }
  std::string word = "'";
  for (const char letter : text) {
    word += letter == '\'' ? std::string("'\\''") : std::string(1, letter);
  }
  return word + "'";
}

}  // namespace snakeladder
