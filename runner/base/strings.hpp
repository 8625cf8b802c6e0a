#pragma once

#include <fmt/format.h>

#include <chrono>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

namespace snakeladder {

// Everywhere in the program std::invalid_argument means bad usage or input: exit status 2.
template <typename... Arguments>
[[noreturn]] void refuse(fmt::format_string<Arguments...> message, Arguments&&... arguments) {
  throw std::invalid_argument(fmt::format(message, std::forward<Arguments>(arguments)...));
}

std::string_view trimmed(std::string_view text);
// Whether the text holds any of the phrases.
bool mentions(std::string_view text, std::initializer_list<std::string_view> phrases);
// `old` must not be empty.
void replace_everywhere(std::string& text, std::string_view old, std::string_view fresh);
// A separator at the very end starts no further part.
std::vector<std::string_view> split(std::string_view text, char separator);

template <typename Words>
std::string joined(const Words& words, std::string_view separator = ", ") {
  std::string text;
  bool first = true;
  for (const auto& word : words) {
    text.append(first ? "" : separator).append(word);
    first = false;
  }
  return text;
}

// Turns to lower case, and spaces and hyphens to underscores. Keys and keywords are compared so.
std::string folded(std::string_view word);
std::optional<std::size_t> find_keyword(std::string_view word,
                                        std::span<const std::string_view> known);
// Returns `; did you mean "x"?` if one of the known words is close, and otherwise a list of them.
std::string suggestion(std::string_view word, std::span<const std::string_view> known);

// Throws std::invalid_argument with a suggestion. `what` says what the word should name.
template <typename Enum>
Enum parse_keyword(std::string_view word, std::span<const std::string_view> known,
                   std::string_view what) {
  const auto found = find_keyword(word, known);
  if (!found) {
    refuse("unknown {} \"{}\"{}", what, word, suggestion(word, known));
  }
  return static_cast<Enum>(*found);
}

// These read the whole text as one finite number.
std::optional<double> parse_number(std::string_view text);
std::optional<std::int64_t> parse_integer(std::string_view text);

// Reads 90s, 15m, 1.5h or 2d. Throws std::invalid_argument.
std::chrono::duration<double> parse_duration(std::string_view text);
std::string describe_duration(double seconds);
inline std::int64_t milliseconds_since_1970() {
  return std::chrono::system_clock::now().time_since_epoch() / std::chrono::milliseconds(1);
}
// Reads a time in the past, and gives it in milliseconds since 1970. It is either a duration, which
// counts back from now, or a local date such as 2030-01-31 or 2030-01-31 18:00.
std::int64_t parse_past_time(const std::string& text);
// These write 2030-01-31 23:59:59, the first in the local time zone.
std::string describe_time(std::time_t time);
std::string describe_utc_time(std::time_t time);

// These write "2,000", and "1 match" or "2,000 matches".
std::string with_commas(std::int64_t count);
std::string counted(std::int64_t count, std::string_view one, std::string_view many = {});

}  // namespace snakeladder
