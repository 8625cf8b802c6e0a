#include "runner/rating/group_scatter.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "runner/rating/fit.hpp"

namespace snakeladder {

GroupScatter::GroupScatter(std::span<const double> strengths)
    : odds_(strengths.size()),
      diagonal_(strengths.size()),
      groups_(strengths.size()),
      matches_(strengths.size()),
      surprises_(strengths.size()) {
  std::ranges::transform(strengths, odds_.begin(), odds_of);
}

GroupScatter::GroupScatter(std::span<const double> strengths, const ScenarioTotals& totals)
    : GroupScatter(strengths) {
  if (!totals.has_several()) {
    return;
  }
  group_weights_.resize(strengths.size());
  for (const double weight : totals.weights()) {
    std::vector<double> surprises(strengths.size());
    // A bot that has not played here gets a tiny weight, which can be divided by.
    std::vector<double> met(strengths.size(), 1e-300);
    for (const auto& [first, second, scores] : totals.each()[scenarios_.size()].pairs()) {
      const double surprise =
          scores.first - scores.weight() * odds_[first] / (odds_[first] + odds_[second]);
      surprises[first] += surprise;
      surprises[second] -= surprise;
      met[first] += scores.weight();
      met[second] += scores.weight();
    }
    scenarios_.push_back({weight, std::move(met), std::move(surprises)});
  }
}

std::int64_t GroupScatter::groups(std::size_t bot) const {
  if (group_weights_.empty() || groups_[bot] == 0) {
    return groups_[bot];
  }
  const GroupWeights& own = group_weights_[bot];
  return std::llround(own.variances * own.variances / own.squared_variances);
}

void GroupScatter::add(std::int64_t group, std::span<const Placing> placings,
                       std::size_t scenario) {
  if (group != group_) {
    close_group();
    group_ = group;
  }
  if (!has_rivals(placings)) {
    return;
  }
  const double scale = scenarios_.empty() ? 1 : scenarios_[scenario].weight;
  for_each_pair(placings, [&](std::size_t first, std::size_t second, double score, double weight) {
    const double surprise =
        scale * weight * (score - odds_[first] / (odds_[first] + odds_[second]));
    surprise_of(first) += surprise;
    surprise_of(second) -= surprise;
  });
  // Each copy counts as a match of its own, since all of them may share one luck.
  for (const Placing& placing : placings) {
    ++matches_[placing.entrant];
  }
  if (scenarios_.empty()) {
    return;
  }
  for (const Placing& placing : placings) {
    const auto opponents =
        std::ssize(placings) - std::ranges::count(placings, placing.entrant, &Placing::entrant);
    const double met = pair_weight(placings.size()) * static_cast<double>(opponents);
    GroupWeights& own = group_weights_[placing.entrant];
    const double share = met / scenarios_[scenario].met[placing.entrant];
    own.share += share;
    own.usual_surprise += scale * share * scenarios_[scenario].surprises[placing.entrant];
    own.variance += scale * scale * met;
  }
}

// The usual surprise was learnt from this group too, so what remains is too small by a known
// factor. If the bot has no other group in the scenario, the two cannot be told apart, and all
// counts as luck.
void GroupScatter::take_out_usual_surprise(std::size_t bot) {
  GroupWeights& own = group_weights_[bot];
  if (own.share < 0.999) {
    surprise_of(bot) = (surprise_of(bot) - own.usual_surprise) / std::sqrt(1 - own.share);
  }
  own = {.variances = own.variances + own.variance,
         .squared_variances = own.squared_variances + own.variance * own.variance};
}

void GroupScatter::close_group() {
  if (!group_weights_.empty()) {
    for (const std::size_t bot : members_) {
      take_out_usual_surprise(bot);
    }
  }
  while (!members_.empty()) {
    const std::size_t bot = members_.back();
    members_.pop_back();
    const double surprise = *std::exchange(surprises_[bot], std::nullopt);
    ++groups_[bot];
    diagonal_[bot] += surprise * surprise;
    for (const std::size_t other : members_) {
      pairs_.at(bot, other) += surprise * *surprises_[other];
    }
  }
}

double& GroupScatter::surprise_of(std::size_t bot) {
  if (!surprises_[bot]) {
    members_.push_back(bot);
    return surprises_[bot].emplace(0);
  }
  return *surprises_[bot];
}

}  // namespace snakeladder
