#pragma once

#include <span>
#include <vector>

namespace snakeladder {

// Which parameters matter: a least-squares fit of a parabola in each to the results of all trials.
class Effects {
 public:
  // Parameters run from 0 to 1.
  explicit Effects(std::size_t parameters);

  // `result` is from -1, for a loss of the first point, to 1.
  void add(std::span<const double> first, std::span<const double> second, double result);

  struct Effect {
    // This is the difference between the best and the worst of the values that were tried.
    double elo;
    // This is the chance of seeing so much if it made no difference, or 1 if it was not tested.
    double chance;
    // The test needs enough trials.
    bool was_tested;

    bool mattered() const { return chance < 0.01; }
  };
  std::vector<Effect> each() const;

 private:
  struct Fitted {
    std::vector<double> terms;
    double explained = 0;
  };
  Fitted fit(std::size_t left_out) const;

  std::vector<std::vector<double>> equations_;
  std::vector<std::pair<double, double>> tried_;  // the least and the most
  double squares_ = 0;
  double trials_ = 0;
};

}  // namespace snakeladder
