// The tiers are the strongly connected components of "has scored against", by Kosaraju's method.
#include "runner/rating/tiers.hpp"

namespace snakeladder {

Tiers::Tiers(const PairTotals& totals) : tier_of_(totals.size()) {
  const Neighbours scored_against = totals.neighbours(1);
  const Neighbours conceded_to = totals.neighbours(-1);
  std::vector<bool> seen(bots());
  std::vector<std::size_t> finished;
  for (std::size_t bot = 0; bot < bots(); ++bot) {
    if (!seen[bot]) {
      walk_from(bot, scored_against, seen, finished);
    }
  }
  seen.assign(bots(), false);
  std::ranges::reverse(finished);
  for (const std::size_t bot : finished) {
    if (!seen[bot]) {
      walk_from(bot, conceded_to, seen, members_.emplace_back());
      for (const std::size_t member : members_.back()) {
        tier_of_[member] = count() - 1;
      }
    }
  }

  beaten_.resize(count());
  has_lost_.resize(count());
  for (const auto& [first, second, scores] : totals.pairs()) {
    const auto [winner, loser] = std::minmax(tier_of_[first], tier_of_[second]);
    if (winner != loser) {
      beaten_[winner].insert(loser);
      has_lost_[loser] = true;
    }
  }
}

std::vector<bool> Tiers::above(std::size_t tier) const {
  std::vector<bool> is_above(count());
  for (std::size_t steps = 1; steps <= tier; ++steps) {
    is_above[tier - steps] = std::ranges::any_of(
        beaten_[tier - steps], [&](std::size_t loser) { return loser == tier || is_above[loser]; });
  }
  return is_above;
}

std::vector<bool> Tiers::below(std::size_t tier) const {
  std::vector<bool> is_below(count());
  for (std::size_t winner = tier; winner < count(); ++winner) {
    if (winner == tier || is_below[winner]) {
      for (const std::size_t loser : beaten_[winner]) {
        is_below[loser] = true;
      }
    }
  }
  return is_below;
}

}  // namespace snakeladder
