#pragma once

#include "runner/analysis/head_to_head.hpp"
#include "runner/analysis/ranker.hpp"

namespace snakeladder {

struct ScenarioRanking {
  const std::string& name;
  const Ranker& ranker;
  const Ranking& ranking;
};

// Gives a row for each bot and scenario: its rating there, and how that differs from its mean in
// the others. Scenarios have seeds of their own, so their ratings are independent.
Table scenario_differences(const RankedBots& ranked, std::span<const ScenarioRanking> scenarios);

}  // namespace snakeladder
