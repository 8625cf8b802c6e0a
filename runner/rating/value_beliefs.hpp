#pragma once

#include <vector>

#include "engine/random.hpp"

namespace snakeladder {

// How strong each value of a parameter with few values is believed to be: a normal distribution,
// kept up to date by a Kalman filter. Values are numbered from 0.
//
// The strengths are expected to lie near a parabola, so a match tells a little about the values
// that did not play. But any one value may stand out from its neighbours.
class ValueBeliefs {
 public:
  // `start` is the best guess until a result says otherwise.
  ValueBeliefs(std::size_t values, std::size_t start);

  std::size_t values() const { return means_.size(); }
  std::size_t best() const;
  // Draws each value as often as it is likely to be the best (Thompson sampling).
  std::size_t draw(Random& random) const;

  // The strength of one value less that of another.
  struct Lead {
    double mean = 0;
    double variance = 0;
  };
  Lead lead(std::size_t first, std::size_t second) const;
  // A trial of these two values showed a lead that was `surprise` more than expected. `variance` is
  // that of the surprise, from luck and from the doubt about all parameters.
  void learn(std::size_t first, std::size_t second, double surprise, double variance);

 private:
  std::vector<double> means_;
  // The covariance is this matrix times its transpose. Each column is an independent source of
  // doubt, and says how far it moves each value's strength.
  std::vector<std::vector<double>> doubts_;
};

}  // namespace snakeladder
