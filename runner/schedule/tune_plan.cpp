#include "runner/schedule/tune_plan.hpp"

#include <algorithm>
#include <numeric>

namespace snakeladder {
namespace {

// Gives nothing for a trial that says nothing of these ranges: its sides were equal, or it was
// played around a point outside of them.
std::optional<Trial> trial_within(std::span<const ParamRange> ranges, const StoredTrial& stored) {
  Trial trial;
  for (std::size_t at = 0; at < ranges.size(); ++at) {
    const double middle = std::midpoint(stored.first[at], stored.second[at]);
    if (middle < ranges[at].low || middle > ranges[at].high) {
      return std::nullopt;
    }
    trial.first.push_back(ranges[at].share_of(stored.first[at]));
    trial.second.push_back(ranges[at].share_of(stored.second[at]));
  }
  return trial.first != trial.second ? std::optional(std::move(trial)) : std::nullopt;
}

// `earlier_searching` says how many tables each earlier search had planned before its measurement.
TunePlan plan_after(const TuneRequest& request, const OpponentPool& pool,
                    std::span<const EarlierSearch> earlier,
                    std::span<const std::int64_t> earlier_searching) {
  TunePlan plan;
  plan.objective = request.objective;
  std::int64_t of_these_ranges = 0;
  std::int64_t of_other_ranges = 0;
  for (std::size_t search = 0; search < earlier_searching.size(); ++search) {
    const auto& [its_request, tables] = earlier[search];
    for (std::int64_t table = 0; table < std::ssize(tables); ++table) {
      const StoredTrial& stored = tables[table];
      std::optional<Trial> trial = trial_within(request.ranges, stored);
      if (!trial) {
        continue;
      }
      (its_request.ranges == request.ranges ? of_these_ranges : of_other_ranges) += stored.matches;
      // A measurement repeats one pair of points, and would drag the search along their line.
      if (table < earlier_searching[search]) {
        trial->kind = Trial::kind_of(table, earlier_searching[search]);
        plan.recalled.push_back({std::move(*trial), stored.result, stored.matches});
      }
    }
  }

  const std::int64_t to_search = request.budget - request.budget / 11;
  const std::int64_t spent =
      std::min(to_search, of_these_ranges + std::min(of_other_ranges, to_search / 2));
  const auto next_matches = [&] {
    return pool.setup().candidates * pool.setup().scenarios[pool.scenario_at(plan.all)].players;
  };
  const auto add_table = [&] {
    plan.matches += next_matches();
    ++plan.all;
  };
  while (spent + plan.matches + next_matches() <= to_search) {
    add_table();
  }
  plan.searching = plan.all;
  do {
    add_table();
  } while (spent + plan.matches + next_matches() <= request.budget);
  return plan;
}

}  // namespace

std::set<std::string> TuneRequest::parameters() const {
  std::set<std::string> names;
  for (const ParamRange& range : ranges) {
    names.insert(range.name);
  }
  return names;
}

// Each earlier plan is made again, since it tells where that search ended and its measurement
// began.
TunePlan TunePlan::of(const TuneRequest& request, const OpponentPool& pool,
                      std::span<const EarlierSearch> earlier) {
  std::vector<std::int64_t> searching;
  for (const EarlierSearch& search : earlier) {
    searching.push_back(plan_after(search.request, pool, earlier, searching).searching);
  }
  return plan_after(request, pool, earlier, searching);
}

}  // namespace snakeladder
