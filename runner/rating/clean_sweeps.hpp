#pragma once

#include "runner/rating/centre.hpp"
#include "runner/rating/fit.hpp"
#include "runner/rating/group_scatter.hpp"

namespace snakeladder {

// What the matches between tiers show. The higher tier won them all, so they have no scatter to
// take an error from. Wilson's bound does without: it is the least gap at which so many wins in a
// row are no surprise. Each group counts as one trial, since its matches may all share one luck.
class CleanSweeps {
 public:
  // Two bots of different tiers that have met.
  struct Sweep {
    std::size_t winner;
    std::size_t loser;
    double groups;
  };

  CleanSweeps(const PairTotals& totals, const Fit& fit, const GroupScatter& scatter,
              const Centre& centre);

  std::span<const Sweep> all() const { return sweeps_; }
  // Says how far, in Elo, the winner's least lead lies below its fitted lead.
  double lead_error(const Sweep& sweep) const;

  // Replaces the error of each bot that has a bound with the distance from its rating to that
  // bound. `errors_in_tier` are against the mean of the bot's own tier. All are in Elo.
  void set_bounds(std::span<double> errors, std::span<const double> errors_in_tier) const;

 private:
  void bound_tier(std::size_t tier, std::span<double> errors,
                  std::span<const double> errors_in_tier) const;
  void bound_by_leads(std::size_t tier, std::span<double> errors) const;
  double elo_of(std::size_t bot) const { return fit_.strengths[bot] * elo_per_strength; }

  const Fit& fit_;
  const Centre& centre_;
  std::vector<Sweep> sweeps_;
  // A tier's bound rests on these sweeps: its wins for a lower bound, and its losses for an upper.
  std::vector<std::vector<Sweep>> evidence_;
};

}  // namespace snakeladder
