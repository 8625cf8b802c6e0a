#pragma once

#include <set>

#include "runner/rating/pair_totals.hpp"

namespace snakeladder {

// Splits the bots into tiers. Within a tier each bot has won or drawn against each other, directly
// or through a chain of bots, so the results say how far apart they are. Between two tiers every
// match went the same way, so the results give only the least that the gap can be.
//
// Tiers are numbered from the top: a tier has beaten only tiers with higher numbers.
class Tiers {
 public:
  explicit Tiers(const PairTotals& totals = PairTotals());

  std::size_t count() const { return members_.size(); }
  std::size_t bots() const { return tier_of_.size(); }
  std::size_t of(std::size_t bot) const { return tier_of_[bot]; }
  std::span<const std::size_t> members(std::size_t tier) const { return members_[tier]; }

  // These two say whether the tier has beaten another, and whether another has beaten it.
  bool has_won(std::size_t tier) const { return !beaten_[tier].empty(); }
  bool has_lost(std::size_t tier) const { return has_lost_[tier]; }

  // These two say for each tier whether a chain of wins leads from it to this one, or from this one
  // to it.
  std::vector<bool> above(std::size_t tier) const;
  std::vector<bool> below(std::size_t tier) const;

 private:
  std::vector<std::size_t> tier_of_;
  std::vector<std::vector<std::size_t>> members_;
  std::vector<std::set<std::size_t>> beaten_;
  std::vector<bool> has_lost_;
};

}  // namespace snakeladder
