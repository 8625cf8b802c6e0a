#include "runner/rating/pair_totals.hpp"

#include <algorithm>

#include "runner/text/strings.hpp"

namespace snakeladder {

void PairTotals::grow(std::size_t entrants) {
  if (entrants > most_rated) {
    refuse("{} bots and versions are more than the {} that can be rated together", entrants,
           most_rated);
  }
  if (entrants <= size_) {
    return;
  }
  std::vector<double> scores(entrants * entrants);
  for (std::size_t bot = 0; bot < size_; ++bot) {
    std::copy_n(&scores_[bot * size_], size_, &scores[bot * entrants]);
  }
  scores_ = std::move(scores);
  size_ = entrants;
}

std::vector<bool> PairTotals::reached_from(std::size_t bot, int by_score) const {
  std::vector<bool> reached(size_);
  reached[bot] = true;
  for (std::vector<std::size_t> open{bot}; !open.empty();) {
    const std::size_t from = open.back();
    open.pop_back();
    for (std::size_t to = 0; to < size_; ++to) {
      if (!reached[to] &&
          ((by_score >= 0 && score(from, to) > 0) || (by_score <= 0 && score(to, from) > 0))) {
        reached[to] = true;
        open.push_back(to);
      }
    }
  }
  return reached;
}

}  // namespace snakeladder
