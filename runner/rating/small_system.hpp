#pragma once

#include <vector>

namespace snakeladder {

using NumberRows = std::vector<std::vector<double>>;

// Solves linear equations. Each row holds the coefficients of one, and then its right side.
std::vector<double> solve_rows(const NumberRows& rows);

struct SignedSolution {
  std::vector<double> values;
  bool has_positive_determinant = true;
};
SignedSolution solve_rows_with_sign(const NumberRows& rows);

// These two need a matrix that is symmetric and positive definite. The second gives the lower
// triangular matrix whose product with its own transpose is that matrix.
NumberRows inverse_of(const NumberRows& matrix);
NumberRows triangular_root_of(const NumberRows& matrix);

}  // namespace snakeladder
