#include "runner/rating/pair_totals.hpp"

namespace snakeladder {

std::vector<bool> PairTotals::reached_from(std::size_t bot, int by_score) const {
  std::vector<std::vector<std::uint32_t>> links(size_);
  for (const auto& [first, second, scores] : pairs()) {
    if (by_score == 0 || (by_score > 0 ? scores.first : scores.second) > 0) {
      links[first].push_back(second);
    }
    if (by_score == 0 || (by_score > 0 ? scores.second : scores.first) > 0) {
      links[second].push_back(first);
    }
  }
  std::vector<bool> reached(size_);
  reached[bot] = true;
  for (std::vector<std::size_t> open{bot}; !open.empty();) {
    const std::size_t from = open.back();
    open.pop_back();
    for (const std::size_t to : links[from]) {
      if (!reached[to]) {
        reached[to] = true;
        open.push_back(to);
      }
    }
  }
  return reached;
}

}  // namespace snakeladder
