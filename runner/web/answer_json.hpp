#pragma once

#include "runner/analysis/answer.hpp"

namespace snakeladder {

// Gives null for a tournament. The tables' cells are texts, as the terminal shows them.
std::string answer_json(const std::optional<Answer>& answer);

}  // namespace snakeladder
