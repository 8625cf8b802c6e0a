#include "runner/rating/small_system.hpp"

#include <Eigen/LU>

namespace snakeladder {

std::vector<double> solve_rows(const std::vector<std::vector<double>>& rows) {
  const Eigen::Index size = std::ssize(rows);
  if (size == 0) {
    return {};
  }
  Eigen::MatrixXd left(size, size);
  Eigen::VectorXd right(size);
  for (Eigen::Index row = 0; row < size; ++row) {
    left.row(row) = Eigen::RowVectorXd::Map(rows[row].data(), size);
    right[row] = rows[row].back();
  }
  const Eigen::VectorXd answer = left.partialPivLu().solve(right);
  return {answer.begin(), answer.end()};
}

}  // namespace snakeladder
