#include "runner/analysis/ranking.hpp"

#include <deque>
#include <map>

#include "runner/analysis/ranker.hpp"
#include "runner/base/progress.hpp"

namespace snakeladder {

Estimate Standing::estimate() const {
  return {elo, bound == Bound::upper ? -INFINITY : elo - error,
          bound == Bound::lower ? INFINITY : elo + error};
}

std::string_view Standing::status() const {
  if (!entrant.listed || entrant.version.empty() || !entrant.disqualified.empty()) {
    return "";
  }
  if (entrant.is_benched) {
    return name(EventKind::benched);
  }
  return failure.empty() ? "" : name(EventKind::build_failed);
}

std::vector<Ranking> rank_each(const Results& results, std::span<const RankOptions> ways) {
  std::deque<Ranker> rankers;
  for (const RankOptions& options : ways) {
    rankers.emplace_back(results, options);
  }
  // With a ranker for each of many scenarios, nearly all have no use for any one match.
  std::map<std::size_t, std::vector<Ranker*>> by_scenario;
  const auto rankers_of = [&](std::size_t scenario) -> const std::vector<Ranker*>& {
    const auto [found, is_new] = by_scenario.try_emplace(scenario);
    if (is_new) {
      for (Ranker& ranker : rankers) {
        if (!ranker.counting().leaves_out(static_cast<ScenarioId>(scenario))) {
          found->second.push_back(&ranker);
        }
      }
    }
    return found->second;
  };
  Progress progress("ranking", 2 * results.matches);
  const auto tell_all = [&](void (Ranker::*step)(const Results::Match&)) {
    results.for_each_match([&](const Results::Match& match) {
      for (Ranker* ranker : rankers_of(match.scenario)) {
        (ranker->*step)(match);
      }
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
