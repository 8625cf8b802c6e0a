#include "runner/stored/last_call.hpp"

#include "runner/base/strings.hpp"
#include "runner/stored/settings.hpp"
#include "storage/editor.hpp"

namespace snakeladder {
namespace {

// This key of the table `settings` holds the state of the last wanted stage that had one.
constexpr const char* plan_state_key = "plan_state";

std::size_t number_below(const Database& database, std::string_view text, std::size_t limit) {
  const auto number = static_cast<std::size_t>(parse_integer(text).value_or(-1));
  if (number >= limit) {
    database.refuse_damaged("the table settings");
  }
  return number;
}

std::vector<Scenario> scenarios_with_ids(const Database& database,
                                         std::span<const ScenarioId> ids) {
  const std::vector<Scenario> all = database.scenarios();
  std::vector<Scenario> scenarios;
  for (const ScenarioId id : ids) {
    scenarios.push_back(all[index(id)]);
  }
  return scenarios;
}

bool has_no_bot_twice(const Entrants& roster) {
  return std::set(roster.begin(), roster.end()).size() == roster.size();
}

}  // namespace

std::vector<ScenarioId> ids_of(std::span<const Scenario> scenarios) {
  std::vector<ScenarioId> ids(scenarios.size());
  std::ranges::transform(scenarios, ids.begin(), &Scenario::id);
  return ids;
}

std::string scenario_ids(std::span<const Scenario> scenarios) {
  std::vector<std::string> ids;
  for (const Scenario& scenario : scenarios) {
    ids.push_back(std::to_string(number(scenario.id)));
  }
  return joined(ids, ",");
}

void save_wanted_plan(Database& database, const WantedPlan& wanted) {
  Editor(database).save_settings(
      {{"format", wanted.stage.kind}, {"rounds", std::to_string(wanted.stage.end_round)}});
  if (!wanted.stage.state.empty()) {
    Editor(database).save_settings({{plan_state_key, wanted.stage.state}});
  }
  Editor(database).save_plan_lists({wanted.stage.roster, ids_of(wanted.scenarios)});
}

void save_current_contest(Database& database, std::optional<std::size_t> stage) {
  if (stage) {
    Editor(database).save_settings(
        {{"contest", std::to_string(*stage)}, {"last_contest", std::to_string(*stage)}});
  } else if (database.settings().contains("contest")) {
    Editor(database).save_settings({{"contest", ""}});
  }
}

void save_current_scenarios(Database& database, std::span<const Scenario> scenarios) {
  Editor(database).save_current_scenarios(ids_of(scenarios));
}

std::optional<WantedPlan> wanted_plan(const Database& database) {
  const PlanLists lists = database.plan_lists();
  if (lists.roster.empty()) {
    return std::nullopt;
  }
  StoredSettings stored = database.settings();
  WantedPlan wanted{{.kind = stored["format"],
                     .end_round = parse_integer(stored["rounds"]).value_or(0),
                     .roster = lists.roster},
                    scenarios_with_ids(database, lists.scenarios)};
  if (const Format* format = find_format(wanted.stage.kind);
      format != nullptr && format->seats_copies()) {
    wanted.stage.state = stored[plan_state_key];
  }
  const Numbering numbering = numbering_of(database);
  for (const Scenario& scenario : wanted.scenarios) {
    wanted.stage.scenario = scenario.id;
    if (!has_pairings(wanted.stage) || !numbering.is_sound(wanted.stage)) {
      database.refuse_damaged("the table settings or planned_entrants");
    }
  }
  return wanted;
}

std::vector<std::string> notes_on_samples(const Database& database) {
  const Format* format = find_format(database.settings()["format"]);
  const std::optional<WantedPlan> wanted =
      format != nullptr && format->seats_copies() ? wanted_plan(database) : std::nullopt;
  return wanted ? notes_on_samples(wanted->stage, wanted->scenarios) : std::vector<std::string>();
}

std::unique_ptr<Contest> current_contest(const Database& database) {
  constexpr std::size_t most_rounds = 1'000'000;
  StoredSettings stored = database.settings();
  if (stored["contest"].empty()) {
    return nullptr;
  }
  const std::vector<StageRecord> stages = database.stages();
  const StageRecord& stage = stages[number_below(database, stored["contest"], stages.size())];
  const ContestSetup setup{find_format(stage.kind),
                           stage.roster,
                           scenarios_with_ids(database, database.plan_lists().scenarios),
                           std::int64_t(number_below(database, stored["rounds"], most_rounds + 1)),
                           database.stride(),
                           GroupId{stage.first_group}};
  if (!is_contest(stage) || setup.scenarios.empty() || setup.scenarios.size() > most_scenarios ||
      setup.rounds == 0 || setup.players() < 2 || std::ssize(stage.roster) < setup.players() ||
      !has_no_bot_twice(stage.roster)) {
    database.refuse_damaged("the table stages or rosters");
  }
  return Contest::make(setup);
}

std::optional<std::size_t> last_contest(const Database& database) {
  const std::optional<std::int64_t> stage = parse_integer(database.settings()["last_contest"]);
  return stage ? std::optional(static_cast<std::size_t>(*stage)) : std::nullopt;
}

std::set<ScenarioId> removed_scenarios(const Database& database) {
  const std::vector<ScenarioId> current = database.current_scenarios();
  std::set<ScenarioId> removed;
  for (const Scenario& scenario : database.scenarios()) {
    if (!current.empty() && std::ranges::count(current, scenario.id) == 0 &&
        database.has_played(scenario.id)) {
      removed.insert(scenario.id);
    }
  }
  return removed;
}

}  // namespace snakeladder
