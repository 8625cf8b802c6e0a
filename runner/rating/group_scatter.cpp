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

void GroupScatter::add(std::int64_t group, std::span<const Placing> placings) {
  if (group != std::exchange(group_, group)) {
    close_group();
  }
  for_each_pair(placings, [&](std::size_t first, std::size_t second, double score, double weight) {
    const double surprise = weight * (score - odds_[first] / (odds_[first] + odds_[second]));
    surprise_of(first) += surprise;
    surprise_of(second) -= surprise;
  });
}

void GroupScatter::close_group() {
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
