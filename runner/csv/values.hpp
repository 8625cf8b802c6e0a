#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>

namespace snakeladder {

// The points that the two sides made in a game.
using CsvPoints = std::pair<double, double>;

// These read the cells of a file of results, as people write them. Each parser gives nothing for a
// text that is not of its kind.

// Replaces the no-break spaces of web pages by ordinary ones.
std::string with_plain_spaces(std::string_view text);

// Turns to lower case, and removes spaces and punctuation. Headers and keywords are compared so.
std::string bare_word(std::string_view text);

inline bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

// Spreadsheets write 2 as 2.0 or 2,0. In 1,000 the comma could be either mark, so that is no
// number.
std::optional<double> parse_csv_number(std::string_view text);

// Reads a whole number of games. The point in 1.000 could be either mark, so that is none.
std::optional<double> parse_game_count(std::string_view text);

// Reads 3, 0.5, 1/2 or 2½. DNF and its like are less than any number.
std::optional<double> parse_points(std::string_view text);

// Reads 1, 2nd, =3 or T3. DNF and its like are more than any number.
std::optional<double> parse_place(std::string_view text);

// Reads the two sides' points in 1-0, 2:1 or 1/2-1/2.
std::optional<CsvPoints> parse_point_pair(std::string_view text);

// Gives 1 for "win" or "W 3-1", 0 for "loss" and a half for "draw".
std::optional<double> parse_result_word(std::string_view text);

// Reads true, yes or 1, and their opposites.
std::optional<bool> parse_yes_or_no(std::string_view text);

// Gives 0 for white or home, and 1 for black or away.
std::optional<int> parse_seat_word(std::string_view text);

// Whether the text says that a game was not played.
bool means_called_off(std::string_view text);
// Whether it says that, or that a value is missing.
bool means_unplayed(std::string_view text);

}  // namespace snakeladder
