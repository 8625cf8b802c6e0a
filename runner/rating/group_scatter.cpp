#include "runner/rating/group_scatter.hpp"

#include <utility>

#include "runner/rating/fit.hpp"

namespace snakeladder {

GroupScatter::GroupScatter(std::span<const double> strengths)
    : odds_(strengths.size()),
      diagonal_(strengths.size()),
      groups_(strengths.size()),
      surprises_(strengths.size()) {
  std::ranges::transform(strengths, odds_.begin(), odds_of);
}

GroupScatter::GroupScatter(std::span<const double> strengths, const ScenarioTotals& totals)
    : GroupScatter(strengths) {
  if (!totals.has_several()) {
    return;
  }
  variances_.resize(strengths.size());
  for (const double weight : totals.weights()) {
    std::vector<double> surprises(strengths.size());
    std::vector<double> met(strengths.size(), 1e-300);
    for (const auto& [first, second, scores] : totals.each()[scenarios_.size()].pairs()) {
      const double surprise =
          scores.first - scores.weight() * odds_[first] / (odds_[first] + odds_[second]);
      surprises[first] += surprise;
      surprises[second] -= surprise;
      met[first] += scores.weight();
      met[second] += scores.weight();
    }
    std::ranges::transform(surprises, met, surprises.begin(), std::divides());
    scenarios_.push_back({weight, std::move(surprises)});
  }
}

std::int64_t GroupScatter::groups(std::size_t bot) const {
  return variances_.empty() || groups_[bot] == 0
             ? groups_[bot]
             : std::llround(variances_[bot].sum * variances_[bot].sum / variances_[bot].squares);
}

void GroupScatter::add(std::int64_t group, std::span<const Placing> placings,
                       std::size_t scenario) {
  if (group != std::exchange(group_, group)) {
    close_group();
  }
  if (placings.size() < 2) {
    return;
  }
  const double scale = scenarios_.empty() ? 1 : scenarios_[scenario].weight;
  for_each_pair(placings, [&](std::size_t first, std::size_t second, double score, double weight) {
    const double surprise =
        scale * weight * (score - odds_[first] / (odds_[first] + odds_[second]));
    surprise_of(first) += surprise;
    surprise_of(second) -= surprise;
  });
  const double met = pair_weight(placings.size()) * static_cast<double>(placings.size() - 1);
  for (const Placing& placing : scenarios_.empty() ? placings.first(0) : placings) {
    surprise_of(placing.entrant) -=
        scale * met * scenarios_[scenario].usual_surprise[placing.entrant];
    variances_[placing.entrant].open += scale * scale * met;
  }
}

void GroupScatter::close_group() {
  while (!members_.empty()) {
    const std::size_t bot = members_.back();
    members_.pop_back();
    const double surprise = *std::exchange(surprises_[bot], std::nullopt);
    ++groups_[bot];
    if (!variances_.empty()) {
      const auto [open, sum, squares] = variances_[bot];
      variances_[bot] = {0, sum + open, squares + open * open};
    }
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
