#include "runner/analysis/csv_values.hpp"

#include <algorithm>
#include <array>
#include <limits>

#include "runner/analysis/csv_layout.hpp"
#include "runner/base/strings.hpp"
#include "runner/rating/pair_totals.hpp"

namespace snakeladder {
namespace {

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::count(words, word) != 0;
}

}  // namespace

std::optional<double> parse_csv_number(std::string_view text) {
  std::string digits(trimmed(text));
  const std::size_t comma = digits.find(',');
  if (comma != std::string::npos && digits.size() - comma != 4) {
    digits[comma] = '.';
  }
  return parse_number(digits);
}

std::optional<double> parse_points(std::string_view text) {
  text = trimmed(text);
  for (const std::string_view half : {"1/2", "½"}) {
    if (text.ends_with(half)) {
      const std::string_view whole = trimmed(text.substr(0, text.size() - half.size()));
      const auto points = whole.empty() ? 0 : parse_integer(whole);
      return points ? std::optional(double(*points) + 0.5) : std::nullopt;
    }
  }
  return parse_csv_number(text);
}

std::optional<double> parse_place(std::string_view text) {
  if (const auto place = parse_csv_number(text)) {
    return *place >= 0 ? place : std::nullopt;
  }
  if (is_one_of(bare_word(text),
                {"dnf", "dq", "dsq", "dns", "dnq", "dnc", "dnpq", "nc", "ret", "retired", "wd",
                 "withdrawn", "disqualified", "didnotfinish", "otl", "forfeit"})) {
    return std::numeric_limits<double>::infinity();
  }
  const std::string word = folded(text);
  const std::size_t first = std::min(word.find_first_of("0123456789"), word.size());
  const std::size_t end = std::min(word.find_first_not_of("0123456789", first), word.size());
  const bool is_place = is_one_of(word.substr(0, first), {"", "=", "'=", "t", "t_", "#"}) &&
                        is_one_of(word.substr(end), {"", "=", "st", "nd", "rd", "th"});
  return is_place ? parse_number(word.substr(first, end - first)) : std::nullopt;
}

std::optional<double> parse_result(std::string_view text) {
  text = trimmed(text);
  text.remove_prefix(text.starts_with('\'') ? 1 : 0);
  if (is_one_of(folded(text), {"draw", "drawn", "tie", "d", "x", "=", "1/2", "½"})) {
    return 0.5;
  }
  for (const std::string_view dash : {"-", ":", "–", "—", "−"}) {
    if (const std::size_t at = text.find(dash); at != std::string_view::npos) {
      const auto first = parse_points(text.substr(0, at));
      const auto second = parse_points(text.substr(at + dash.size()));
      return first && second ? std::optional(score_against(*second, *first)) : std::nullopt;
    }
  }
  return std::nullopt;
}

bool means_called_off(std::string_view text) {
  return is_one_of(folded(text), {"*", "tbd", "postponed", "cancelled", "canceled", "p_p"});
}

bool means_unplayed(std::string_view text) {
  return means_called_off(text) || is_one_of(folded(text), {"", "_", "?", "na", "n/a", "null"});
}

}  // namespace snakeladder
