#pragma once

#include <vector>

namespace snakeladder {

// Solves linear equations. Each row holds the coefficients of one, and then its right side.
std::vector<double> solve_rows(const std::vector<std::vector<double>>& rows);

}  // namespace snakeladder
