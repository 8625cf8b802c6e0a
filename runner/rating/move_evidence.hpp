#pragma once

#include <array>
#include <cstddef>
#include <vector>

#include "runner/rating/trial.hpp"

namespace snakeladder {

// Tests whether results follow the moves of each parameter, in a straight line or a parabola.
//
// The F test of Effects needs results of one spread, which margins lack. This test rests only on
// the coin that says which point gets which value: if a parameter makes no difference, a result
// times its move is as often above 0 as below, whatever its size.
class MoveEvidence {
 public:
  explicit MoveEvidence(std::size_t parameters) : sums_(parameters) {}

  void add(const Trial& trial, double result);
  // Gives the chance that results follow the parameter so closely if it makes no difference.
  double chance(std::size_t parameter) const;

 private:
  // These sum a result times the difference of the values, and times that of their squares.
  struct Sums {
    std::array<double, 2> terms{};
    std::array<double, 2> squares{};
    double products = 0;
  };
  std::vector<Sums> sums_;
};

}  // namespace snakeladder
