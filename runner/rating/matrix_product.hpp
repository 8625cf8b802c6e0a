#pragma once

#include <cstddef>

namespace snakeladder {

// Part of a matrix whose columns lie `stride` numbers apart.
template <typename Number>
struct MatrixPart {
  Number* data;
  std::ptrdiff_t rows;
  std::ptrdiff_t columns;
  std::ptrdiff_t stride;
};

// Adds left * right to `sum`. It needs a processor with AVX2 and FMA, and is then three times as
// fast as the product that the rest of the program is built with.
void add_product_with_avx2(MatrixPart<double> sum, MatrixPart<const double> left,
                           MatrixPart<const double> right);

}  // namespace snakeladder
