#include "runner/rating/curvature.hpp"

#include <algorithm>
#include <cmath>

namespace snakeladder {
namespace {

double log_curvature_at(std::size_t point) { return static_cast<double>(point) / 3 - 3; }

}  // namespace

void Curvature::observe(double squared_move, double result, double weight) {
  for (std::size_t point = 0; point < log_likelihoods_.size(); ++point) {
    const double cost = std::min(30.0, std::exp(log_curvature_at(point)) * squared_move);
    // However bad a move is, the model leaves it a chance of 1% to win.
    const double win = 0.01 + 0.98 / (1 + std::exp(cost));
    log_likelihoods_[point] +=
        weight * ((1 + result) * std::log(win) + (1 - result) * std::log(1 - win));
  }
}

double Curvature::estimate(double guess, double spread) const {
  auto beliefs = log_likelihoods_;
  for (std::size_t point = 0; point < beliefs.size(); ++point) {
    beliefs[point] -= std::pow((log_curvature_at(point) - std::log(guess)) / spread, 2) / 2;
  }
  const double top = std::ranges::max(beliefs);
  double sum = 0;
  double weights = 0;
  for (std::size_t point = 0; point < beliefs.size(); ++point) {
    const double weight = std::exp(beliefs[point] - top);
    sum += weight * log_curvature_at(point);
    weights += weight;
  }
  return std::exp(sum / weights);
}

}  // namespace snakeladder
