// Reads what is played, and how far play has come.
#include "storage/catalog.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace snakeladder {
namespace {

bool is_playable(const Scenario& scenario) {
  const Rules& rules = scenario.rules;
  const auto within = [](int value, int least, int most) {
    return value >= least && value <= most;
  };
  return within(scenario.players, 1, max_seats) && within(rules.width, min_side, max_side) &&
         within(rules.height, min_side, max_side) && within(rules.apples, 0, max_side * max_side) &&
         within(rules.start_length, min_snake_length, max_side) &&
         within(rules.max_ticks, 1, max_ticks_limit);
}

}  // namespace

StoredSettings Database::settings() const {
  StoredSettings settings;
  for (Statement query = connection_.prepare("SELECT key, value FROM settings"); query.step();) {
    settings[query.text(0)] = query.text(1);
  }
  return settings;
}

int Database::stride() const {
  const std::int64_t players =
      connection_.integer("SELECT value FROM settings WHERE key = 'players'");
  return static_cast<int>(std::clamp<std::int64_t>(players, 1, max_seats));
}

std::vector<Scenario> Database::scenarios() const {
  std::vector<Scenario> scenarios;
  for (Statement row = connection_.prepare("SELECT * FROM scenarios ORDER BY id"); row.step();) {
    const Rules rules{row.small(3), row.small(4), row.small(5),
                      row.small(6), row.small(7), row.integer(8) != 0};
    const Scenario scenario{row.id<ScenarioId>(0), row.text(1), row.small(2), rules};
    if (index(scenario.id) != scenarios.size() || !is_playable(scenario)) {
      refuse_damaged("the table settings or scenarios");
    }
    scenarios.push_back(scenario);
  }
  return scenarios;
}

EntrantId Database::checked_entrant(const Statement& row, int column, const EntrantLookup& entrants,
                                    std::string_view table) const {
  const std::optional<EntrantId> entrant = entrants.find(row.id<EntrantId>(column));
  if (!entrant) {
    refuse_damaged(fmt::format("the table {} or entrants", table));
  }
  return *entrant;
}

std::vector<StageRecord> Database::stages() const {
  std::vector<StageRecord> stages;
  Statement query = connection_.prepare(
      "SELECT kind, first_group, first_round, end_round, id, scenario, state, group_ids "
      "FROM stages ORDER BY id");
  Statement roster =
      connection_.prepare("SELECT entrant FROM rosters WHERE stage = ? ORDER BY position");
  const EntrantLookup entrants = entrant_lookup();
  while (query.step()) {
    StageRecord stage{
        query.text(0),           query.integer(1), query.integer(2), query.integer(3), {},
        query.id<ScenarioId>(5), query.text(6),    query.integer(7)};
    const std::int64_t least_group = stages.empty() ? 0 : stages.back().first_group;
    if (query.integer(4) != std::ssize(stages) || stage.first_group < least_group ||
        stage.first_group >= id_limit || stage.first_round < 0 ||
        stage.end_round < stage.first_round || stage.end_round >= id_limit || stage.group_ids < 0 ||
        stage.group_ids >= id_limit) {
      refuse_damaged("the table stages");
    }
    for (roster.bind(query.integer(4)); roster.step();) {
      stage.roster.push_back(checked_entrant(roster, 0, entrants, "rosters"));
    }
    stages.push_back(std::move(stage));
  }
  return stages;
}

std::vector<ScenarioId> Database::scenarios_listed_in(std::string_view table) const {
  std::vector<ScenarioId> ids;
  const std::size_t known = scenarios().size();
  Statement row =
      connection_.prepare(fmt::format("SELECT scenario FROM {} ORDER BY position", table));
  while (row.step()) {
    ids.push_back(row.id<ScenarioId>(0));
    if (index(ids.back()) >= known) {
      refuse_damaged(fmt::format("the table {} or scenarios", table));
    }
  }
  return ids;
}

PlanLists Database::plan_lists() const {
  PlanLists lists{{}, scenarios_listed_in("planned_scenarios")};
  const EntrantLookup entrants = entrant_lookup();
  Statement row = connection_.prepare("SELECT entrant FROM planned_entrants ORDER BY position");
  while (row.step()) {
    lists.roster.push_back(checked_entrant(row, 0, entrants, "planned_entrants"));
  }
  return lists;
}

std::vector<ScenarioId> Database::current_scenarios() const {
  return scenarios_listed_in("current_scenarios");
}

std::vector<Call> Database::calls() const {
  std::vector<Call> calls;
  Statement row = connection_.prepare(
      "SELECT id, started_ms, command, release, host, sandbox, machine, cores, speed, slowdown "
      "FROM calls ORDER BY id");
  while (row.step()) {
    calls.push_back({row.id<CallId>(0), row.integer(1), row.text(2), row.text(3), row.text(4),
                     row.text(5), row.text(6), row.small(7), row.real(8), row.real(9)});
  }
  return calls;
}

std::optional<ProgressRecord> Database::progress() const {
  Statement row = connection_.prepare("SELECT * FROM progress");
  if (!row.step()) {
    return std::nullopt;
  }
  ProgressRecord progress{row.text(0), row.integer(1), row.real(2),
                          row.real(3), row.real(4),    row.text(5)};
  const auto ending = static_cast<std::uint64_t>(row.integer(7));
  progress.ending = ending <= static_cast<std::uint64_t>(CallEnd::failed)
                        ? static_cast<CallEnd>(ending)
                        : CallEnd::not_kept;
  progress.is_resting = row.integer(8) != 0;
  Statement machine = connection_.prepare("SELECT * FROM machine_states ORDER BY rowid");
  while (machine.step()) {
    progress.machines.push_back({machine.text(0), machine.text(1), machine.small(2),
                                 machine.real(3), machine.text(4), machine.text(5),
                                 machine.integer(6)});
  }
  return progress;
}

std::vector<CurvePoint> Database::curves() const {
  std::vector<CurvePoint> points;
  for (Statement row = connection_.prepare("SELECT * FROM curves ORDER BY rowid"); row.step();) {
    points.push_back(
        {row.text(0), row.text(1), row.real(2), row.real(3), row.real(4), row.text(5)});
  }
  return points;
}

Catalog::Catalog(const Database& database)
    : settings(database.settings()),
      scenarios(database.scenarios()),
      registry(database.registry()),
      events(database.events()),
      stages(database.stages()),
      plan_lists(database.plan_lists()),
      current_scenarios(database.current_scenarios()),
      curves(database.curves()) {
  for (Statement row = database.connection().prepare("SELECT * FROM builds"); row.step();) {
    builds.emplace_back(row.bytes(0), row.integer(1));
  }
}

}  // namespace snakeladder
