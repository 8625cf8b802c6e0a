#include "runner/rating/pair_totals.hpp"

namespace snakeladder {

void walk_from(std::size_t start, const Neighbours& neighbours, std::vector<bool>& seen,
               std::vector<std::size_t>& finished) {
  struct Visit {
    std::size_t bot;
    std::size_t next_neighbour = 0;
  };
  seen[start] = true;
  std::vector<Visit> path{{start}};
  while (!path.empty()) {
    Visit& visit = path.back();
    if (visit.next_neighbour == neighbours[visit.bot].size()) {
      finished.push_back(visit.bot);
      path.pop_back();
      continue;
    }
    const std::size_t neighbour = neighbours[visit.bot][visit.next_neighbour++];
    if (!seen[neighbour]) {
      seen[neighbour] = true;
      path.push_back({neighbour});
    }
  }
}

Neighbours PairTotals::neighbours(int by_score) const {
  Neighbours links(size_);
  for (const auto& [first, second, scores] : pairs()) {
    if (by_score == 0 || (by_score > 0 ? scores.first : scores.second) > 0) {
      links[first].push_back(second);
    }
    if (by_score == 0 || (by_score > 0 ? scores.second : scores.first) > 0) {
      links[second].push_back(first);
    }
  }
  return links;
}

std::vector<bool> PairTotals::reached_from(std::size_t bot, int by_score) const {
  std::vector<bool> reached(size_);
  std::vector<std::size_t> finished;
  walk_from(bot, neighbours(by_score), reached, finished);
  return reached;
}

}  // namespace snakeladder
