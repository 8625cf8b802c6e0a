#include "runner/analysis/ranking.hpp"

#include <deque>

#include "runner/analysis/ranker.hpp"
#include "runner/base/progress.hpp"

namespace snakeladder {

Estimate Standing::estimate() const {
  return {elo, bound == Bound::upper ? -INFINITY : elo - error,
          bound == Bound::lower ? INFINITY : elo + error};
}

std::vector<Ranking> rank_each(const Results& results, std::span<const RankOptions> ways) {
  std::deque<Ranker> rankers;
  for (const RankOptions& options : ways) {
    rankers.emplace_back(results, options);
  }
  Progress progress("ranking", 2 * results.matches);
  const auto tell_all = [&](void (Ranker::*step)(const Results::Match&)) {
    results.for_each_match([&](const Results::Match& match) {
      std::ranges::for_each(rankers, [&](Ranker& ranker) { (ranker.*step)(match); });
      progress.advance();
    });
  };
  tell_all(&Ranker::count);
  std::ranges::for_each(rankers, &Ranker::fit);
  tell_all(&Ranker::weigh);
  std::vector<Ranking> rankings(ways.size());
  std::ranges::transform(rankers, rankings.begin(), &Ranker::finish);
  return rankings;
}

Ranking rank(const Results& results, const RankOptions& options) {
  return std::move(rank_each(results, {&options, 1}).front());
}

Ranking rank(const Database& database, const RankOptions& options) {
  return rank(results_in(database, options.rank_by), options);
}

}  // namespace snakeladder
