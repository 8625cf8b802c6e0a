#pragma once

#include "storage/database.hpp"

namespace snakeladder {

// All of a database that says what is played, and by whom.
struct Catalog {
  explicit Catalog(const Database& database);

  StoredSettings settings;
  std::vector<Scenario> scenarios;
  std::vector<std::pair<std::string, std::int64_t>> builds;  // each with when it was first seen
  Registry registry;
  std::vector<BotEvent> events;
  std::vector<StageRecord> stages;
  PlanLists plan_lists;
  std::vector<ScenarioId> current_scenarios;
  std::vector<CurvePoint> curves;
};

}  // namespace snakeladder
