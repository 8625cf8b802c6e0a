#include "runner/rating/centre.hpp"

#include <cmath>
#include <tuple>

namespace snakeladder {
namespace {

// Says whether the tier won all its matches against other tiers, or lost them all.
Bound own_bound(const Tiers& tiers, std::size_t tier) {
  return bound_after(tiers.has_won(tier), tiers.has_lost(tier));
}

}  // namespace

Centre::Centre(Tiers tiers, std::span<const double> strengths,
               std::span<const std::size_t> candidates)
    : tiers_(std::move(tiers)), bounds_(tiers_.bots()), is_anchor_(candidates.size() == 1) {
  if (candidates.empty()) {
    return;
  }
  std::vector<std::size_t> candidates_in(tiers_.count());
  for (const std::size_t bot : candidates) {
    ++candidates_in[tiers_.of(bot)];
  }
  // The main tier is the one with most candidates, and of equal ones the nearest to the middle.
  // Strengths are rounded so that the last digits of the fit decide nothing.
  const std::size_t main = tiers_.of(std::ranges::max(candidates, {}, [&](std::size_t bot) {
    const std::size_t tier = tiers_.of(bot);
    const double strength = std::round(1e4 * strengths[bot]);
    return std::tuple(candidates_in[tier], own_bound(tiers_, tier) == Bound::none,
                      -std::abs(strength), strength);
  }));
  const std::vector<bool> is_above = tiers_.above(main);
  const std::vector<bool> is_below = tiers_.below(main);
  // One bot among several that won or lost everything is no measure for the rest.
  const bool main_is_a_measure = candidates_in[main] > 1 || is_anchor_;
  for (std::size_t bot = 0; bot < bounds_.size(); ++bot) {
    const std::size_t tier = tiers_.of(bot);
    if (is_above[tier] || is_below[tier]) {
      bounds_[bot] = is_above[tier] ? Bound::lower : Bound::upper;
    } else if (tier != main || !main_is_a_measure) {
      bounds_[bot] = own_bound(tiers_, tier);
    }
  }

  std::ranges::copy_if(candidates, std::back_inserter(members_),
                       [&](std::size_t bot) { return bounds_[bot] == Bound::none; });
  if (members_.empty()) {
    members_.assign(candidates.begin(), candidates.end());
  }
}

double Centre::mean_of(std::span<const double> values) const {
  double mean = 0;
  for (const std::size_t bot : members_) {
    mean += values[bot] / static_cast<double>(members_.size());
  }
  return mean;
}

}  // namespace snakeladder
