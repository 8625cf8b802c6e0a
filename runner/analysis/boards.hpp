#pragma once

#include "runner/analysis/scenario_differences.hpp"
#include "storage/group_gatherer.hpp"

namespace snakeladder {

// Shows how well each scenario tells the bots apart, and at what cost.
class Boards {
 public:
  explicit Boards(std::span<const Scenario> scenarios);

  void add(GroupRecords group);

  // The parts are the scenarios, by name. Their rankings must have a spread.
  NamedTable table(std::span<const PartRanking> scenarios) const;

 private:
  struct Board {
    Scenario scenario;
    GroupedRatio at_max_ticks{};
    GroupedRatio cpu_s{};
    GroupedRatio moves{};
    double weight = 0;  // of all pairs that the ratings count
  };

  std::vector<Board> boards_;  // by scenario id
};

}  // namespace snakeladder
