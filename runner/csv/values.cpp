#include "runner/csv/values.hpp"

#include <cmath>
#include <limits>

#include "runner/base/strings.hpp"

namespace snakeladder {
namespace {

bool means_not_finished(std::string_view text) {
  return is_one_of(bare_word(text),
                   {"dnf", "dq", "dsq", "dns", "dnq", "dnc", "dnpq", "nc", "ret", "retired", "wd",
                    "withdrawn", "disqualified", "didnotfinish", "otl", "forfeit"});
}

}  // namespace

std::string with_plain_spaces(std::string_view text) {
  constexpr std::string_view no_break_space = "\u00a0";
  std::string plain;
  while (text.find(no_break_space) != std::string_view::npos) {
    const std::size_t at = text.find(no_break_space);
    plain.append(text.substr(0, at)).append(" ");
    text.remove_prefix(at + no_break_space.size());
  }
  return plain.append(text);
}

std::string bare_word(std::string_view text) {
  std::string word;
  for (const unsigned char letter : with_plain_spaces(text)) {
    if (std::isalnum(letter) != 0 || letter >= 0x80) {
      word += static_cast<char>(std::tolower(letter));
    }
  }
  return word;
}

std::optional<double> parse_csv_number(std::string_view text) {
  std::string digits(trimmed(text));
  const std::size_t comma = digits.find(',');
  if (comma != std::string::npos && digits.size() - comma != 4) {
    digits[comma] = '.';
  }
  return parse_number(digits);
}

std::optional<double> parse_game_count(std::string_view text) {
  text = trimmed(text);
  const auto count = parse_csv_number(text);
  const bool may_be_thousands = text.size() > 4 && text[text.size() - 4] == '.' && count != 0;
  if (!count || *count < 0 || *count != std::floor(*count) || may_be_thousands) {
    return std::nullopt;
  }
  return count;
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
  const auto points = parse_csv_number(text);
  return !points && means_not_finished(text) ? -std::numeric_limits<double>::infinity() : points;
}

std::optional<double> parse_place(std::string_view text) {
  if (const auto place = parse_csv_number(text)) {
    return *place >= 0 ? place : std::nullopt;
  }
  if (means_not_finished(text)) {
    return std::numeric_limits<double>::infinity();
  }
  const std::string word = folded(text);
  const std::size_t first = std::min(word.find_first_of("0123456789"), word.size());
  const std::size_t end = std::min(word.find_first_not_of("0123456789", first), word.size());
  const bool is_place = is_one_of(word.substr(0, first), {"", "=", "'=", "t", "t_", "#"}) &&
                        is_one_of(word.substr(end), {"", "=", "st", "nd", "rd", "th"});
  return is_place ? parse_number(word.substr(first, end - first)) : std::nullopt;
}

std::optional<CsvPoints> parse_point_pair(std::string_view text) {
  text = trimmed(text);
  text.remove_prefix(text.starts_with('\'') ? 1 : 0);
  for (const std::string_view dash : {"-", ":", "–", "—", "−"}) {
    if (const std::size_t at = text.find(dash); at != std::string_view::npos) {
      const auto first = parse_points(text.substr(0, at));
      const auto second = parse_points(text.substr(at + dash.size()));
      return first && second ? std::optional(std::pair(*first, *second)) : std::nullopt;
    }
  }
  return std::nullopt;
}

std::optional<double> parse_result_word(std::string_view text) {
  text = trimmed(text);
  const std::size_t space = std::min(text.find_first_of(" ("), text.size());
  const std::string first_word = folded(text.substr(0, space));
  const std::string_view rest = trimmed(text.substr(space));
  const bool has_remark = rest.starts_with('(') || rest.starts_with("by ");
  const std::string word = has_remark || parse_point_pair(rest) ? first_word : folded(text);
  if (is_one_of(word, {"w", "win", "won"})) {
    return 1;
  }
  if (is_one_of(word, {"l", "loss", "lost", "lose"})) {
    return 0;
  }
  const bool is_draw = is_one_of(word, {"draw", "drawn", "tie", "tied", "d", "t", "x", "=",
                                        "'=", "1/2", "½", "stalemate", "both_bad", "tie_bothbad"});
  return is_draw ? std::optional(0.5) : std::nullopt;
}

std::optional<bool> parse_yes_or_no(std::string_view text) {
  const std::string word = folded(text);
  const auto number = parse_csv_number(text);
  if (number == 1 || is_one_of(word, {"true", "yes", "y"})) {
    return true;
  }
  return number == 0 || is_one_of(word, {"false", "no", "n"}) ? std::optional(false) : std::nullopt;
}

std::optional<int> parse_seat_word(std::string_view text) {
  constexpr std::size_t longest_word = 5;
  const std::string word = text.size() > longest_word ? "" : folded(text);
  if (is_one_of(word, {"white", "home"})) {
    return 0;
  }
  return is_one_of(word, {"black", "away"}) ? std::optional(1) : std::nullopt;
}

bool means_called_off(std::string_view text) {
  return is_one_of(folded(text), {"*", "tbd", "postponed", "cancelled", "canceled", "p_p",
                                  "scheduled", "aborted", "void", "annulled", "no_result",
                                  "not_played", "not_started", "w/o", "+/_", "_/+"});
}

bool means_unplayed(std::string_view text) {
  return means_called_off(text) ||
         is_one_of(folded(text), {"", "_", "?", "na", "n/a", "nan", "null"});
}

}  // namespace snakeladder
