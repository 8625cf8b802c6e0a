#pragma once

#include <array>

namespace snakeladder {

// How fast a bot gets worse as its parameters move: a move costs curvature times its square, in
// strength. This weighs a range of curvatures by the results of such moves against staying.
class Curvature {
 public:
  // `result` is from -1, for a loss of the moved bot, to 1.
  void observe(double squared_move, double result);
  // Its likely value, if it was believed to lie within a factor of exp(spread) of `guess`.
  double estimate(double guess, double spread) const;

 private:
  std::array<double, 48> log_likelihoods_{};
};

}  // namespace snakeladder
