#pragma once

#include <optional>
#include <string>

namespace snakeladder {

// The figures in a file of results, as people write them. Nothing if the text is not one.

// Spreadsheets write 2 as 2.0 or 2,0. In 1,000 the comma could be either mark.
std::optional<double> parse_csv_number(std::string_view text);

// 3, 0.5, 1/2 or 2½.
std::optional<double> parse_points(std::string_view text);

// 1, 2nd, =3 or T3. One that did not finish, such as DNF or DQ, is infinite.
std::optional<double> parse_place(std::string_view text);

// The first side's score, from 0 to 1, in 1-0, 2:1, 1/2-1/2 or "draw".
std::optional<double> parse_result(std::string_view text);

// Whether this stands in place of the result of a game that was not played.
bool means_unplayed(std::string_view text);
// Those of them that say more than that a value is missing.
bool means_called_off(std::string_view text);

}  // namespace snakeladder
