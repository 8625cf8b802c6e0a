#include "runner/rating/clean_sweeps.hpp"

#include "runner/rating/estimate.hpp"

namespace snakeladder {
namespace {

// Some groups that were all won, by a bot with this lead in Elo.
struct Wins {
  double groups;
  double lead;
};

// Gives the Elo by which all the leads can shrink before the lack of any loss becomes a surprise.
double room_to_shrink(std::span<const Wins> all) {
  const auto is_surprising = [&](double shrinkage) {
    double expected_losses = 0;
    double variance = 0;
    for (const auto& [groups, lead] : all) {
      const double strength_gap = (lead - shrinkage) / elo_per_strength;
      expected_losses += groups * expected_score(-strength_gap);
      variance += groups * expected_score(-strength_gap) * expected_score(strength_gap);
    }
    return expected_losses > normal_95 * std::sqrt(variance);
  };
  double allowed = 0;
  double too_much = std::ranges::max(all, {}, &Wins::lead).lead + 20 * elo_per_strength;
  while (too_much - allowed > 1e-3) {
    const double middle = (allowed + too_much) / 2;
    if (is_surprising(middle)) {
      too_much = middle;
    } else {
      allowed = middle;
    }
  }
  return allowed;
}

}  // namespace

CleanSweeps::CleanSweeps(const PairTotals& totals, const Fit& fit, const GroupScatter& scatter,
                         const Centre& centre)
    : fit_(fit), centre_(centre), evidence_(centre.tiers().count()) {
  const Tiers& tiers = centre.tiers();
  std::vector<double> weights(totals.size());
  for (const auto& [first, second, scores] : totals.pairs()) {
    weights[first] += scores.weight();
    weights[second] += scores.weight();
  }
  const auto groups_per_weight = [&](std::size_t bot) {
    return static_cast<double>(scatter.groups(bot)) / weights[bot];
  };
  for (const auto& [first, second, scores] : totals.pairs()) {
    if (tiers.of(first) == tiers.of(second)) {
      continue;
    }
    const double groups =
        scores.weight() * std::min(groups_per_weight(first), groups_per_weight(second));
    const Sweep sweep =
        scores.first > 0 ? Sweep{first, second, groups} : Sweep{second, first, groups};
    sweeps_.push_back(sweep);
    if (centre.bound(sweep.winner) == Bound::lower) {
      evidence_[tiers.of(sweep.winner)].push_back(sweep);
    }
    if (centre.bound(sweep.loser) == Bound::upper) {
      evidence_[tiers.of(sweep.loser)].push_back(sweep);
    }
  }
}

double CleanSweeps::lead_error(const Sweep& sweep) const {
  const double least_lead = elo_per_strength * least_lead_after(sweep.groups);
  return std::max(0.0, elo_of(sweep.winner) - elo_of(sweep.loser) - least_lead);
}

// A bound builds on the bounds of the opponents, so the tiers are taken from the centre outwards.
void CleanSweeps::set_bounds(std::span<double> errors,
                             std::span<const double> errors_in_tier) const {
  const Tiers& tiers = centre_.tiers();
  const auto bound_of = [&](std::size_t tier) { return centre_.bound(tiers.members(tier)[0]); };
  for (std::size_t from_top = 0; from_top < tiers.count(); ++from_top) {
    const std::size_t from_bottom = tiers.count() - 1 - from_top;
    if (bound_of(from_top) == Bound::upper) {
      bound_tier(from_top, errors, errors_in_tier);
    }
    if (bound_of(from_bottom) == Bound::lower) {
      bound_tier(from_bottom, errors, errors_in_tier);
    }
  }
}

// Each win is taken to be as easy as the intervals of its two bots allow, so the bound holds
// wherever in those they lie. An opponent that may be any distance further away shows nothing.
void CleanSweeps::bound_tier(std::size_t tier, std::span<double> errors,
                             std::span<const double> errors_in_tier) const {
  const std::span<const std::size_t> members = centre_.tiers().members(tier);
  const Bound bound = centre_.bound(members[0]);
  std::vector<Wins> wins;
  for (const auto& [winner, loser, groups] : evidence_[tier]) {
    const std::size_t member = bound == Bound::lower ? winner : loser;
    const std::size_t opponent = bound == Bound::lower ? loser : winner;
    if (centre_.bound(opponent) == Bound::none || centre_.bound(opponent) == bound) {
      const double fitted_lead = elo_of(winner) - elo_of(loser);
      wins.push_back({groups, fitted_lead + errors[opponent] + errors_in_tier[member]});
    }
  }
  if (wins.empty()) {
    bound_by_leads(tier, errors);
    return;
  }
  const double room = room_to_shrink(wins);
  for (const std::size_t member : members) {
    errors[member] = room + errors_in_tier[member];
  }
}

// This serves where the centre's own members have bounds, as two bots do of which one won every
// match. A rating is the mean of the bot's leads over those members, so if it has swept all the
// others, the mean of its least leads is its bound. Any other bot keeps the error that the prior
// gives it.
void CleanSweeps::bound_by_leads(std::size_t tier, std::span<double> errors) const {
  const std::span<const std::size_t> in_mean = centre_.members();
  const auto is_in_mean = [&](std::size_t bot) { return std::ranges::count(in_mean, bot) != 0; };
  for (const std::size_t member : centre_.tiers().members(tier)) {
    std::size_t accounted_for = is_in_mean(member) ? 1 : 0;
    double sum_of_errors = 0;
    for (const Sweep& sweep : evidence_[tier]) {
      if ((sweep.winner == member && is_in_mean(sweep.loser)) ||
          (sweep.loser == member && is_in_mean(sweep.winner))) {
        ++accounted_for;
        sum_of_errors += lead_error(sweep);
      }
    }
    if (accounted_for == in_mean.size()) {
      errors[member] = sum_of_errors / static_cast<double>(in_mean.size());
    }
  }
}

}  // namespace snakeladder
