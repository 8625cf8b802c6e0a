// The one file that is compiled for AVX2. Its copy of Eigen gets another name, so that the linker
// takes none of it for the rest of the program.
#include "runner/rating/matrix_product.hpp"

#define Eigen EigenForAvx2
#include <Eigen/Core>

namespace snakeladder {

void add_product_with_avx2(MatrixPart<double> sum, MatrixPart<const double> left,
                           MatrixPart<const double> right) {
  using Stride = Eigen::OuterStride<>;
  using Factor = Eigen::Map<const Eigen::MatrixXd, 0, Stride>;
  Eigen::Map<Eigen::MatrixXd, 0, Stride>(sum.data, sum.rows, sum.columns, Stride(sum.stride))
      .noalias() += Factor(left.data, left.rows, left.columns, Stride(left.stride)) *
                    Factor(right.data, right.rows, right.columns, Stride(right.stride));
}

}  // namespace snakeladder
