#include "runner/rating/small_system.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace snakeladder {

std::vector<double> solve_rows(std::vector<std::vector<double>> rows) {
  const std::size_t size = rows.size();
  for (std::size_t pivot = 0; pivot < size; ++pivot) {
    std::swap(rows[pivot], *std::max_element(rows.begin() + std::ptrdiff_t(pivot), rows.end(),
                                             [&](const std::vector<double>& one,
                                                 const std::vector<double>& other) {
                                               return std::abs(one[pivot]) < std::abs(other[pivot]);
                                             }));
    for (std::size_t row = pivot + 1; row < size; ++row) {
      const double factor = rows[row][pivot] / rows[pivot][pivot];
      for (std::size_t column = pivot; factor != 0 && column <= size; ++column) {
        rows[row][column] -= factor * rows[pivot][column];
      }
    }
  }
  std::vector<double> answer(size);
  for (std::size_t row = size; row-- > 0;) {
    answer[row] = (rows[row][size] -
                   std::inner_product(answer.begin(), answer.end(), rows[row].begin(), 0.0)) /
                  rows[row][row];
  }
  return answer;
}

}  // namespace snakeladder
