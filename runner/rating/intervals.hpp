#pragma once

#include "runner/rating/fit.hpp"
#include "runner/rating/group_scatter.hpp"

namespace snakeladder {

// Strengths are reported less a weighted mean: that of the listed bots, or an anchor's alone.
// Only bots that have played may have weight.
using Centre = std::vector<double>;

// The 95% errors of a fit, in Elo, with groups as the independent unit.
class Intervals {
 public:
  // The errors of gaps take as long again to work out.
  enum class Scope : std::uint8_t { ratings, ratings_and_gaps };

  Intervals(const PairTotals& totals, const Fit& fit, const GroupScatter& scatter,
            const Centre& centre, Scope scope);

  // Of a bot's rating, against the centre.
  double error(std::size_t bot) const { return errors_[bot]; }
  // Of the difference between two ratings. Often less than their own errors suggest, because
  // neighbours are unsure together.
  double gap_error(std::size_t one, std::size_t other) const;
  // How much more the results scatter than independent wins and losses would: more if a group's
  // matches end alike, less with draws.
  double dispersion() const { return dispersion_; }

 private:
  std::vector<double> errors_;
  double dispersion_ = 1;
  std::vector<std::ptrdiff_t> positions_;        // among the bots that have played, or -1
  std::vector<std::vector<double>> gap_errors_;  // by position, to each later position
};

// The places that a bot may have, from 1.
struct RankRange {
  std::int64_t best;
  std::int64_t worst;
};

// Among itself and the rivals: below all that lead it by more than the error of their gap, and
// above all that trail it so.
RankRange rank_range(std::size_t bot, std::span<const std::size_t> rivals, const Fit& fit,
                     const Intervals& intervals);

}  // namespace snakeladder
