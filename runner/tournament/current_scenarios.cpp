#include "runner/tournament/current_scenarios.hpp"

#include "runner/base/strings.hpp"
#include "runner/schedule/stages.hpp"
#include "runner/tournament/settings.hpp"

namespace snakeladder {

void save_current_scenarios(const Database& database, const Config& config) {
  database.save_settings(
      {{"current_scenarios", scenario_ids(scenarios_to_play(database, config))}});
}

std::vector<bool> current_scenarios(const Database& database) {
  StoredSettings stored = database.settings();
  std::string ids = stored["current_scenarios"];
  // A file from release 1.1 lists only the scenarios of its last `run`, which are out of date if a
  // ladder has followed.
  const std::vector<StageRecord> stages = database.stages();
  if (ids.empty() && !stages.empty() && stages.back().kind != ladder_kind) {
    ids = stored["scenarios"];
  }
  std::vector<bool> is_current(database.scenarios().size(), ids.empty());
  if (ids.empty()) {
    return is_current;
  }
  for (const std::string_view id : split(ids, ',')) {
    const auto scenario = static_cast<std::size_t>(parse_integer(id).value_or(-1));
    if (scenario >= is_current.size()) {
      database.refuse_damaged("the table settings");
    }
    is_current[scenario] = true;
  }
  return is_current;
}

}  // namespace snakeladder
