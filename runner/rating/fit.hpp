#pragma once

#include <cmath>
#include <numbers>
#include <optional>

#include "runner/rating/pair_totals.hpp"

namespace snakeladder {

constexpr double elo_per_strength = 400 / std::numbers::ln10;

inline double expected_score(double strength_gap) { return 1 / (1 + std::exp(-strength_gap)); }

// How far apart bots are believed to be before any match.
struct Prior {
  double deviation = 1000;  // in Elo; 0: no prior
  bool estimated = false;   // from the data, starting at `deviation`
};

struct Fit {
  std::vector<double> strengths;
  double prior_deviation = 0;
};

// The penalised Bradley-Terry fit of docs/ratings.md. `start` only saves steps. Without a prior
// the caller must know that finite strengths exist.
Fit fit_strengths(const PairTotals& totals, Prior prior, std::span<const double> start = {});

// Strengths are reported less a weighted mean: that of the listed bots, or an anchor's alone.
using Centre = std::vector<double>;

// Half of each bot's 95% interval, in Elo. Reads the matches once more.
std::vector<double> interval_errors(const PairTotals& totals, const Fit& fit, const Centre& centre,
                                    const MatchSource& matches);

}  // namespace snakeladder
