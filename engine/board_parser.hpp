#pragma once

#include <span>
#include <string>

#include "engine/position.hpp"

namespace snakeladder {

// Reads rows of the unicode characters in UTF-8. The `0` head is seat 0 and the others follow in
// reading order. Throws std::invalid_argument, naming the cell, for a board that no match could
// show.
Position parse_board(std::span<const std::string> rows);

}  // namespace snakeladder
