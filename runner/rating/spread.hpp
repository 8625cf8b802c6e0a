#pragma once

#include "runner/rating/estimate.hpp"
#include "runner/rating/intervals.hpp"

namespace snakeladder {

// Says how far apart some bots truly are, and how much luck hides that.
struct Spread {
  // This is the standard deviation of their true ratings, in Elo. Its interval has no upper end if
  // some of them won or lost everything.
  Estimate deviation{NAN, NAN, NAN};
  Estimate dispersion{NAN, NAN, NAN};  // see Intervals

  // Gives the matches after which the lead of one typical bot over another is as large as its 95%
  // error. Two typical bots lie sqrt(2) deviations apart. A match has the mean `weight` of its
  // pairs of rivals, which is 1 for a duel. The result is infinite if the bots do not differ.
  Estimate matches_needed(double weight) const;
};

// `groups` counts the groups that were played. The bots must have played.
Spread spread_of(const PairTotals& totals, const Fit& fit, const GroupScatter& scatter,
                 const Centre& centre, const Intervals& intervals,
                 std::span<const std::size_t> bots, std::int64_t groups);

// Multiplies two independent positive figures, whose relative errors add as squares. Only the first
// may be infinite.
Estimate product_of(const Estimate& one, const Estimate& other);

}  // namespace snakeladder
