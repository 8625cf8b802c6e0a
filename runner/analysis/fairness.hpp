#pragma once

#include "runner/analysis/head_to_head.hpp"
#include "storage/group_gatherer.hpp"

namespace snakeladder {

// Shows whether the game and the machine treat the bots evenly.
class Fairness {
 public:
  explicit Fairness(std::vector<Scenario> scenarios) : scenarios_(std::move(scenarios)) {}

  void add(GroupRecords group);

  Table seats() const;
  Table matches() const;

 private:
  std::vector<Scenario> scenarios_;
  std::vector<GroupedRatio> seat_scores_;
  GroupedRatio draws_;
  GroupedRatio at_max_ticks_;
  GroupedRatio with_forfeit_;
};

}  // namespace snakeladder
