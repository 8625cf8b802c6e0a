#pragma once

#include <set>

#include "runner/rating/trial.hpp"
#include "runner/schedule/objective.hpp"
#include "runner/schedule/opponent_pool.hpp"
#include "runner/schedule/param_range.hpp"

namespace snakeladder {

// One use of `tune` with one budget and one set of ranges. A database may hold several in a row.
struct TuneRequest {
  static constexpr std::int64_t most_budget = 100'000'000;

  std::vector<ParamRange> ranges;
  std::int64_t budget = 0;
  Objective objective = Objective::score;  // the same in all searches of a database

  std::set<std::string> parameters() const;
};

// A table that an earlier search has played.
struct StoredTrial {
  // These are the values of the two sides, in the order of the ranges.
  std::vector<double> first;
  std::vector<double> second;
  double result = 0;
  std::int64_t matches = 0;
};

struct EarlierSearch {
  TuneRequest request;  // its ranges are for the same parameters, in the same order
  std::vector<StoredTrial> tables{};
};

// What a search takes over from earlier ones, and how many tables it plays itself.
struct TunePlan {
  // The last eleventh of the budget measures the answer, always on new tables. Stored matches count
  // towards the rest. Those of other ranges count for half of it at most, so that new ranges are
  // searched whatever is stored.
  static TunePlan of(const TuneRequest& request, const OpponentPool& pool,
                     std::span<const EarlierSearch> earlier = {});

  struct RecalledTrial {
    Trial trial;
    double result = 0;
    std::int64_t matches = 0;
  };
  Objective objective = Objective::score;
  std::vector<RecalledTrial> recalled;
  std::int64_t searching = 0;  // tables
  std::int64_t all = 0;        // tables, with those that measure
  std::int64_t matches = 0;    // at all of these tables
};

}  // namespace snakeladder
