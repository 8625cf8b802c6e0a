#include "runner/rating/small_system.hpp"

#include <Eigen/Cholesky>
#include <Eigen/LU>

namespace snakeladder {
namespace {

// Whatever a row has beyond the square is left out.
Eigen::MatrixXd square_of(const NumberRows& rows) {
  const Eigen::Index size = std::ssize(rows);
  Eigen::MatrixXd square(size, size);
  for (Eigen::Index row = 0; row < size; ++row) {
    square.row(row) = Eigen::RowVectorXd::Map(rows[row].data(), size);
  }
  return square;
}

NumberRows rows_of(const Eigen::MatrixXd& matrix) {
  NumberRows rows;
  for (const auto& row : matrix.rowwise()) {
    rows.emplace_back(row.begin(), row.end());
  }
  return rows;
}

}  // namespace

SignedSolution solve_rows_with_sign(const NumberRows& rows) {
  if (rows.empty()) {
    return {};
  }
  Eigen::VectorXd right(std::ssize(rows));
  for (Eigen::Index row = 0; row < right.size(); ++row) {
    right[row] = rows[row].back();
  }
  const Eigen::PartialPivLU<Eigen::MatrixXd> factors(square_of(rows));
  const Eigen::VectorXd answer = factors.solve(right);
  // The determinant itself could be too small for a double, so only the signs are multiplied.
  const double sign = factors.matrixLU().diagonal().cwiseSign().prod() *
                      static_cast<double>(factors.permutationP().determinant());
  return {{answer.begin(), answer.end()}, sign > 0};
}

std::vector<double> solve_rows(const NumberRows& rows) { return solve_rows_with_sign(rows).values; }

NumberRows inverse_of(const NumberRows& matrix) { return rows_of(square_of(matrix).inverse()); }

NumberRows triangular_root_of(const NumberRows& matrix) {
  return rows_of(square_of(matrix).llt().matrixL());
}

}  // namespace snakeladder
