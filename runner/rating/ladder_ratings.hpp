#pragma once

#include "runner/rating/fit.hpp"
#include "runner/rating/information.hpp"
#include "runner/rating/scenario_totals.hpp"
#include "runner/rating/tiers.hpp"

namespace snakeladder {

// The matches of one group: the same bots in each, in any order.
using GroupPlacings = std::span<const std::vector<Placing>>;

// A ladder's running ratings. Each result moves them at once, and a fit of all results sets them
// right whenever those have grown by a thirtieth. A fit takes time in proportion to the pairs that
// have met, so fitting costs each match the same however many bots there are.
class LadderRatings {
 public:
  struct Rating {
    double strength = 0;
    double odds = 1;
    double information = 0;  // from its results and the prior, if all others were known exactly
    std::int64_t matches = 0;
  };

  void grow(std::size_t entrants);
  void observe(GroupPlacings group, std::size_t scenario);

  bool fit_is_due(std::int64_t least_new_matches) const {
    return matches_ - fitted_at_ >= std::max(least_new_matches, fitted_at_ / 30);
  }
  Information refit();

  const Rating& operator[](std::size_t bot) const { return ratings_[bot]; }
  const Fit& last_fit() const { return fit_; }
  // These are as of the last fit, so they may lack the newest bots.
  const Tiers& tiers() const { return tiers_; }
  std::int64_t matches() const { return matches_; }

  // Says how far pairs stray from what their ratings predict, as a multiple of the most that chance
  // explains. Above 1 there are cycles, and the ratings depend on who has met whom.
  double misfit();
  const ScenarioTotals& totals() const { return totals_; }

 private:
  void observe_match(std::span<const Placing> placings);

  ScenarioTotals totals_;
  Fit fit_{.prior_deviation = Prior().deviation};
  Tiers tiers_;
  std::vector<Rating> ratings_;
  std::int64_t matches_ = 0;
  std::int64_t fitted_at_ = 0;
  // The first sums the groups' squared surprises. The second is what that would come to if matches
  // were independent wins and losses. Both start above 0, so that their ratio starts at 1.
  double scatter_ = 10;
  double plain_scatter_ = 10;
};

// Gives what one duel tells of the gap between two bots, which is p (1 - p).
inline double information_between(double odds, double other_odds) {
  const double share = 1 / (odds + other_odds);
  return (odds * share) * (other_odds * share);
}

}  // namespace snakeladder
