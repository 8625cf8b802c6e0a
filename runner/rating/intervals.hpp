#pragma once

#include "runner/rating/centre.hpp"
#include "runner/rating/fit.hpp"
#include "runner/rating/group_scatter.hpp"

namespace snakeladder {

// The 95% errors of a fit, in Elo, with groups as the independent unit.
class Intervals {
 public:
  // The errors of gaps take as long again to work out.
  enum class Scope : std::uint8_t { ratings, ratings_and_gaps };

  // Only the errors of the `wanted` bots, and of the gaps between them, need be exact. That spares
  // most of the work if they are few among many. An empty list wants all.
  Intervals(const PairTotals& totals, const Fit& fit, const GroupScatter& scatter,
            const Centre& centre, Scope scope, const std::vector<bool>& wanted = {});

  // Gives the error of a bot's rating against the centre. If the bot has a bound, this is the
  // distance to it, and the interval has no other end.
  double error(std::size_t bot) const { return errors_[bot]; }
  // For a bot that has a bound, this is the error of its rating against the mean of its own tier.
  double error_in_tier(std::size_t bot) const { return errors_in_tier_[bot]; }
  // Gives the error of the difference between two ratings. It is often less than their own errors
  // suggest, because neighbours are unsure together. Between two tiers it holds only towards 0.
  double gap_error(std::size_t one, std::size_t other) const;
  // This is the results' scatter, divided by that of independent wins and losses. It rises if a
  // group's matches end alike, and falls with draws.
  double dispersion() const { return dispersion_; }

 private:
  void work_out_two_sided_errors(const PairTotals& totals, const Fit& fit,
                                 const GroupScatter& scatter, const Centre& centre, Scope scope,
                                 const std::vector<bool>& wanted);
  void narrow_gaps_by_bounds(const Fit& fit, const Centre& centre);
  void narrow_gap(std::size_t one, std::size_t other, double error);

  std::vector<double> errors_;
  std::vector<double> errors_in_tier_;
  double widest_gap_error_ = 0;
  double dispersion_ = 1;
  std::vector<std::ptrdiff_t> positions_;  // as in PlainCovariance
  std::vector<std::size_t> exact_bots_;    // by position
  // These are by position, to each later position. Only the exact bots have them.
  std::vector<std::vector<double>> gap_errors_;
};

// The places that a bot may have, from 1.
struct RankRange {
  std::int64_t best;
  std::int64_t worst;
};

// A bot is surely below each rival that leads it by more than the error of their gap, and surely
// above each that trails it by so much.
RankRange rank_range(std::size_t bot, std::span<const std::size_t> rivals, const Fit& fit,
                     const Intervals& intervals);

}  // namespace snakeladder
