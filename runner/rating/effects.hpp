#pragma once

#include <span>
#include <vector>

namespace snakeladder {

// Says which parameters matter. It fits a parabola in each to all trials, by least squares.
class Effects {
 public:
  // Parameters run from 0 to 1.
  explicit Effects(std::size_t parameters);

  // `result` is the lead of the first point.
  void add(std::span<const double> first, std::span<const double> second, double result);

  struct Effect {
    // This is the difference between the best and the worst of the values that were tried.
    double size;
    // This is the chance of seeing so much if it made no difference, or 1 if it was not tested.
    double chance;
    // The test needs enough trials.
    bool was_tested;

    bool mattered() const { return chance < 0.01; }
  };
  // Sizes are in the unit of the results. The chances hold only for scores.
  std::vector<Effect> each() const;

 private:
  struct Fitted {
    std::vector<double> terms;
    double explained = 0;
  };
  // If `left_out` is no parameter's number, all are fitted.
  Fitted fit(std::size_t left_out) const;

  // These are the normal equations, with two terms for each parameter: its value and its square.
  std::vector<std::vector<double>> equations_;
  std::vector<std::pair<double, double>> tried_;  // each parameter's least and greatest value
  double squares_ = 0;                            // the sum of the squared results
  double trials_ = 0;
};

}  // namespace snakeladder
