#pragma once

#include <array>

namespace snakeladder {

// Estimates how fast a bot gets worse as its parameters move. A move costs the curvature times its
// square, in strength. The evidence is the results of a moved bot against one that has stayed.
class Curvature {
 public:
  // `result` is from -1, for a loss of the moved bot, to 1. Two matches have the weight 1.
  void observe(double squared_move, double result, double weight);
  // Before any result, the curvature is believed to lie within a factor of exp(spread) of `guess`.
  double estimate(double guess, double spread) const;

 private:
  // These are for a grid of curvatures, evenly spaced in their logarithms.
  std::array<double, 48> log_likelihoods_{};
};

}  // namespace snakeladder
