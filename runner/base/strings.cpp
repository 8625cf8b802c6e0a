#include "runner/base/strings.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <numeric>

namespace snakeladder {
namespace {

std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t at = 1; at < row.size(); ++at) {
      const std::size_t replaced = diagonal + (letter == to[at - 1] ? 0 : 1);
      diagonal = row[at];
      row[at] = std::min({replaced, row[at] + 1, row[at - 1] + 1});
    }
  }
  return row.back();
}

template <typename Number>
std::optional<Number> parse_whole(std::string_view text) {
  if (text.starts_with('+')) {
    text.remove_prefix(1);
  }
  Number number{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  const bool whole = error == std::errc() && end == text.data() + text.size();
  return whole ? std::optional(number) : std::nullopt;
}

std::string time_by(decltype(gmtime_r) split_up, std::time_t time) {
  std::tm parts{};
  split_up(&time, &parts);
  std::array<char, 32> text{};
  return {text.data(), std::strftime(text.data(), text.size(), "%F %T", &parts)};
}

}  // namespace

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view no_break_space = "\u00a0";
  constexpr std::string_view spaces = " \t\r\n";
  // The two kinds of space may alternate, so this goes on until nothing more comes off.
  for (std::size_t before = text.size() + 1; text.size() < before;) {
    before = text.size();
    text.remove_prefix(std::min(text.find_first_not_of(spaces), text.size()));
    text = text.substr(0, text.find_last_not_of(spaces) + 1);
    text.remove_prefix(text.starts_with(no_break_space) ? no_break_space.size() : 0);
    text.remove_suffix(text.ends_with(no_break_space) ? no_break_space.size() : 0);
  }
  return text;
}

bool mentions(std::string_view text, std::initializer_list<std::string_view> phrases) {
  return std::ranges::any_of(
      phrases, [&](auto phrase) { return text.find(phrase) != std::string_view::npos; });
}

void replace_everywhere(std::string& text, std::string_view old, std::string_view fresh) {
  for (std::size_t at = text.find(old); at != std::string::npos;
       at = text.find(old, at + fresh.size())) {
    text.replace(at, old.size(), fresh);
  }
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  while (!text.empty()) {
    parts.push_back(text.substr(0, text.find(separator)));
    text.remove_prefix(std::min(parts.back().size() + 1, text.size()));
  }
  return parts;
}

std::string folded(std::string_view word) {
  std::string result(trimmed(word));
  for (char& letter : result) {
    letter = letter == '-' || letter == ' '
                 ? '_'
                 : static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  }
  return result;
}

std::optional<std::size_t> find_keyword(std::string_view word,
                                        std::span<const std::string_view> known) {
  const auto found = std::ranges::find(known, folded(word), folded);
  return found == known.end() ? std::nullopt : std::optional<std::size_t>(found - known.begin());
}

std::string suggestion(std::string_view word, std::span<const std::string_view> known) {
  constexpr std::size_t longest_compared = 100;
  constexpr std::size_t most_listed = 12;
  const std::string typed = folded(word.substr(0, longest_compared));
  const auto distance = [&](std::string_view one) { return edit_distance(typed, folded(one)); };
  const auto nearest = std::ranges::min_element(known, {}, distance);
  if (nearest == known.end()) {
    return {};
  }
  // Any two words of two letters are two edits apart, so the edits must leave some letter standing.
  if (const std::size_t edits = distance(*nearest);
      edits <= std::max<std::size_t>(2, nearest->size() / 2) && edits < nearest->size()) {
    return fmt::format("; did you mean \"{}\"?", *nearest);
  }
  return fmt::format("; there are {}{}", joined(known.first(std::min(known.size(), most_listed))),
                     known.size() > most_listed ? " and more" : "");
}

std::optional<double> parse_number(std::string_view text) {
  const auto number = parse_whole<double>(text);
  return number && std::isfinite(*number) ? number : std::nullopt;
}

std::optional<std::int64_t> parse_integer(std::string_view text) {
  return parse_whole<std::int64_t>(text);
}

std::chrono::duration<double> parse_duration(std::string_view text) {
  constexpr std::string_view units = "smhd";
  constexpr std::array<double, 4> seconds{1, 60, 3600, 86400};
  constexpr double ten_years = 3650 * 86400.0;
  const std::size_t unit = text.empty() ? std::string_view::npos : units.find(text.back());
  const auto count = parse_number(text.substr(0, text.size() - 1));
  if (unit == std::string_view::npos || !count || *count < 0 ||
      *count * seconds[unit] > ten_years) {
    refuse("\"{}\" is not a duration: give a number and s, m, h or d, as in 8h, up to 3650d", text);
  }
  return std::chrono::duration<double>(*count * seconds[unit]);
}

std::int64_t parse_past_time(const std::string& text) {
  const std::int64_t now_ms = milliseconds_since_1970();
  if (!text.empty() && std::isalpha(static_cast<unsigned char>(text.back())) != 0 &&
      parse_number(text.substr(0, text.size() - 1))) {
    return now_ms - std::llround(1000 * parse_duration(text).count());
  }
  for (const char* form : {"%F", "%F %R", "%F %T", "%FT%R", "%FT%T"}) {
    std::tm typed{.tm_isdst = -1};
    const char* end = strptime(text.c_str(), form, &typed);
    // mktime takes the 30th of February for a day in March, and changes the fields to match.
    std::tm taken = typed;
    const std::time_t time = std::mktime(&taken);
    if (end == nullptr || *end != '\0' || taken.tm_mday != typed.tm_mday || time < 0) {
      continue;
    }
    if (time > now_ms / 1000) {
      refuse("{} lies in the future: it is {} here", text, describe_time(now_ms / 1000));
    }
    return std::int64_t{time} * 1000;
  }
  refuse(
      "\"{}\" is neither a duration, such as 24h or 7d, nor a date, such as 2030-01-31 or "
      "\"2030-01-31 18:00\"",
      text);
}

std::string describe_duration(double seconds) {
  if (seconds < 59.95) {
    return fmt::format("{:.1f} s", seconds);
  }
  const auto whole = static_cast<std::int64_t>(std::min(seconds + 0.5, 1e15));
  if (whole < 3600) {
    return fmt::format("{} min {} s", whole / 60, whole % 60);
  }
  return whole < 172'800 ? fmt::format("{} h {} min", whole / 3600, whole / 60 % 60)
                         : fmt::format("{} days", whole / 86400);
}

std::string describe_time(std::time_t time) { return time_by(localtime_r, time); }

std::string describe_utc_time(std::time_t time) { return time_by(gmtime_r, time); }

std::string with_commas(std::int64_t count) {
  std::string digits = std::to_string(count);
  for (auto at = std::ssize(digits) - 3; at > 0; at -= 3) {
    digits.insert(digits.begin() + at, ',');
  }
  return digits;
}

std::string counted(std::int64_t count, std::string_view one, std::string_view many) {
  const std::string_view noun = count == 1 || many.empty() ? one : many;
  return fmt::format("{} {}{}", with_commas(count), noun, count != 1 && many.empty() ? "s" : "");
}

}  // namespace snakeladder
