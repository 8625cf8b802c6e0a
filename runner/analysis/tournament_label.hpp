#pragma once

#include <string>

namespace snakeladder {

class Database;

// Gives the value of an export's column `tournament`: NAME#ORIGIN-STATE. NAME is the file's name
// without its folder. A database shares ORIGIN with its copies, and STATE with no other database.
// Neither is made from the seed or from a path.
std::string tournament_label(const Database& database);

constexpr std::size_t label_origin_digits = 12;
constexpr std::size_t label_state_digits = 12;

// Gives the ORIGIN of such a label, or an empty text for anything else.
inline std::string_view origin_in_label(std::string_view label) {
  const std::size_t mark = label.rfind('#');
  const std::string_view digits = mark == std::string_view::npos ? "" : label.substr(mark + 1);
  const bool is_label = digits.size() == label_origin_digits + 1 + label_state_digits &&
                        digits[label_origin_digits] == '-';
  return is_label ? digits.substr(0, label_origin_digits) : "";
}

}  // namespace snakeladder
