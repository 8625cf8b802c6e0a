#pragma once

#include <cmath>
#include <numbers>

#include "runner/rating/pair_totals.hpp"

namespace snakeladder {

constexpr double elo_per_strength = 400 / std::numbers::ln10;

inline double expected_score(double strength_gap) { return 1 / (1 + std::exp(-strength_gap)); }
// A bot's expected score is its share of the two bots' odds, which saves an exponential a pair.
inline double odds_of(double strength) { return std::exp(std::clamp(strength, -700.0, 700.0)); }

// How far apart bots are believed to be before any match.
struct Prior {
  // This is in Elo, and 0 stands for no prior.
  double deviation = 1000;
  // If this is set, the deviation is estimated from the results, starting at the one above.
  bool estimated = false;
};

struct Fit {
  std::vector<double> strengths;
  double prior_deviation = 0;

  // Gives the prior's information about each strength.
  double penalty() const {
    return prior_deviation > 0 ? std::pow(elo_per_strength / prior_deviation, 2) : 0;
  }
};

// Makes the penalised Bradley-Terry fit of docs/ratings.md. `start` only saves steps. Without a
// prior the caller must know that finite strengths exist.
Fit fit_strengths(const PairTotals& totals, Prior prior, std::span<const double> start = {});

// Gives the deviation that a prior should have, in Elo, for bots of these strengths and variances.
double estimated_deviation(double sum_of_squares, double sum_of_variances, std::size_t bots);

}  // namespace snakeladder
