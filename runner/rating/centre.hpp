#pragma once

#include "runner/rating/bound.hpp"
#include "runner/rating/tiers.hpp"

namespace snakeladder {

// The zero of a ranking, which is the mean of some bots, and who is known only to lie above or
// below it. A bot with a bound could be any distance away, so it is no part of the mean.
class Centre {
 public:
  Centre() = default;
  // The mean is taken over the `candidates` that have no bound, or over all of them if each has
  // one. They must have played. A single candidate is an anchor.
  Centre(Tiers tiers, std::span<const double> strengths, std::span<const std::size_t> candidates);

  const Tiers& tiers() const { return tiers_; }
  // The zero is the mean of these bots.
  std::span<const std::size_t> members() const { return members_; }
  bool is_anchor() const { return is_anchor_; }
  Bound bound(std::size_t bot) const { return bot < bounds_.size() ? bounds_[bot] : Bound::none; }
  // Gives the members' mean of a value that is given for each bot.
  double mean_of(std::span<const double> values) const;

  bool operator==(const Centre& other) const {
    return members_ == other.members_ && bounds_ == other.bounds_;
  }

 private:
  Tiers tiers_;
  std::vector<std::size_t> members_;
  std::vector<Bound> bounds_;
  bool is_anchor_ = false;
};

}  // namespace snakeladder
