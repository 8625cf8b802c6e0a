// Products and inverses of large matrices, a panel of columns at a time, on every core. Only
// intervals.cpp includes this, since Eigen is slow to compile and needs options of its own.
#pragma once

#include <Eigen/Cholesky>
#include <Eigen/Core>

#include "runner/base/parallel.hpp"
#include "runner/base/progress.hpp"
#include "runner/rating/matrix_product.hpp"

namespace snakeladder::panels {

using Eigen::Index;
using Eigen::MatrixXd;
using Factor = Eigen::Ref<const MatrixXd>;

constexpr Index panel_width = 128;

inline void add_product(Eigen::Ref<MatrixXd> sum, const Factor& left, const Factor& right) {
#if defined(__x86_64__)
  if (__builtin_cpu_supports("avx2") != 0 && __builtin_cpu_supports("fma") != 0) {
    add_product_with_avx2({sum.data(), sum.rows(), sum.cols(), sum.outerStride()},
                          {left.data(), left.rows(), left.cols(), left.outerStride()},
                          {right.data(), right.rows(), right.cols(), right.outerStride()});
    return;
  }
#endif
  sum.noalias() += left * right;
}

inline MatrixXd product(const Factor& left, const Factor& right) {
  MatrixXd sum = MatrixXd::Zero(left.rows(), right.cols());
  add_product(sum, left, right);
  return sum;
}

// Calls work(first column, width).
inline void for_each_panel(Index columns, const std::function<void(Index, Index)>& work) {
  for_each_in_parallel((columns + panel_width - 1) / panel_width, [&](std::size_t panel) {
    const Index first = static_cast<Index>(panel) * panel_width;
    work(first, std::min(panel_width, columns - first));
  });
}

// Inverts a positive definite matrix, given its lower triangle, by Gauss-Jordan elimination. Unlike
// Eigen's own inverse, this needs no second matrix, takes half the arithmetic, and uses all cores.
inline void invert(MatrixXd& matrix, Progress& progress) {
  const Index size = matrix.rows();
  for (Index pivot = 0; pivot < size; pivot += panel_width) {
    const Index width = std::min(panel_width, size - pivot);
    MatrixXd panel = matrix.middleCols(pivot, width);
    panel.topRows(pivot) = matrix.block(pivot, 0, width, pivot).transpose();
    const MatrixXd corner = Eigen::LLT<MatrixXd>(panel.middleRows(pivot, width))
                                .solve(MatrixXd::Identity(width, width));
    const MatrixXd scaled = product(panel, corner);
    const MatrixXd negated_rows = -panel.transpose();
    for_each_panel(size, [&](Index first, Index count) {
      add_product(matrix.block(first, first, size - first, count), scaled.bottomRows(size - first),
                  negated_rows.middleCols(first, count));
    });
    matrix.block(pivot, pivot, size - pivot, width) = scaled.bottomRows(size - pivot);
    matrix.block(pivot, 0, width, pivot) = scaled.topRows(pivot).transpose();
    matrix.block(pivot, pivot, width, width) = -corner;
    progress.advance(width);
  }
  // The elimination leaves the inverse negated.
  for_each_panel(size, [&](Index first, Index count) {
    matrix.block(first, first, size - first, count) *= -1;
    const Index after = first + count;
    matrix.block(first, after, count, size - after) =
        matrix.block(after, first, size - after, count).transpose();
    for (Index column = first; column < after; ++column) {
      for (Index row = first; row < column; ++row) {
        matrix(row, column) = matrix(column, row);
      }
    }
  });
}

}  // namespace snakeladder::panels
