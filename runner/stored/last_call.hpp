#pragma once

#include "runner/schedule/contest.hpp"
#include "storage/database.hpp"

namespace snakeladder {

// What the last `run` or `ladder` asked for, which may be less than the stored stages hold.

// The format, rounds, roster and scenarios of the last `run`.
struct WantedPlan {
  StageRecord stage;
  std::vector<Scenario> scenarios;
};

// These three are called in a transaction.
void save_wanted_plan(Database& database, const WantedPlan& wanted);
// `stage` is the position of a contest's stage, or nothing for any other play.
void save_current_contest(Database& database, std::optional<std::size_t> stage);
void save_current_scenarios(Database& database, std::span<const Scenario> scenarios);

// Gives nothing if no `run` has played, or if the last was of a contest.
std::optional<WantedPlan> wanted_plan(const Database& database);
// Gives a sentence for each size of table at which the last `run` played a sample of the tables.
std::vector<std::string> notes_on_samples(const Database& database);
// Gives the contest without its results, or null if another kind of play has followed it.
std::unique_ptr<Contest> current_contest(const Database& database);
// Gives the position of the stage of the last contest, whatever has followed it.
std::optional<std::size_t> last_contest(const Database& database);
// Gives the stored scenarios that have played, and that the config no longer had.
std::set<ScenarioId> removed_scenarios(const Database& database);

std::vector<ScenarioId> ids_of(std::span<const Scenario> scenarios);
// Gives their ids with commas between them, for the state of a contest's stage.
std::string scenario_ids(std::span<const Scenario> scenarios);

}  // namespace snakeladder
