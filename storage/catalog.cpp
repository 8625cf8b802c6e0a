#include <fmt/format.h>

#include <algorithm>

#include "storage/database.hpp"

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

void Database::save_settings(const StoredSettings& settings) const {
  Statement save = connection_.prepare("INSERT OR REPLACE INTO settings VALUES (?, ?)");
  for (const auto& [key, value] : settings) {
    save.run(key, value);
  }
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

void Database::save_scenarios(std::span<const Scenario> scenarios) const {
  Statement save =
      connection_.prepare("INSERT OR REPLACE INTO scenarios VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)");
  for (const auto& [id, name, players, rules] : scenarios) {
    save.run(id, name, players, rules.width, rules.height, rules.apples, rules.start_length,
             rules.max_ticks, rules.play_out ? 1 : 0);
  }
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
      "SELECT kind, first_group, first_round, end_round, id, scenario, state FROM stages ORDER BY "
      "id");
  Statement roster =
      connection_.prepare("SELECT entrant FROM rosters WHERE stage = ? ORDER BY position");
  const EntrantLookup entrants = entrant_lookup();
  while (query.step()) {
    StageRecord stage{
        query.text(0),           query.integer(1), query.integer(2), query.integer(3), {},
        query.id<ScenarioId>(5), query.text(6)};
    const std::int64_t least_group = stages.empty() ? 0 : stages.back().first_group;
    if (query.integer(4) != std::ssize(stages) || stage.first_group < least_group ||
        stage.first_group >= id_limit || stage.first_round < 0 ||
        stage.end_round < stage.first_round || stage.end_round >= id_limit) {
      refuse_damaged("the table stages");
    }
    for (roster.bind(query.integer(4)); roster.step();) {
      stage.roster.push_back(checked_entrant(roster, 0, entrants, "rosters"));
    }
    stages.push_back(std::move(stage));
  }
  return stages;
}

// The list only grows, so rosters that are there already stay as they are.
void Database::save_stages(std::span<const StageRecord> stages) const {
  const std::int64_t known = connection_.integer("SELECT count(*) FROM stages");
  Statement save = connection_.prepare(
      "INSERT INTO stages(id, kind, first_group, first_round, end_round, scenario, state) "
      "VALUES (?, ?, ?, ?, ?, ?, nullif(?, '')) "
      "ON CONFLICT DO UPDATE SET end_round = excluded.end_round");
  Statement seat = connection_.prepare("INSERT INTO rosters VALUES (?, ?, ?)");
  for (std::int64_t id = 0; id < std::ssize(stages); ++id) {
    const StageRecord& stage = stages[id];
    save.run(id, stage.kind, stage.first_group, stage.first_round, stage.end_round, stage.scenario,
             stage.state);
    for (std::int64_t at = 0; id >= known && at < std::ssize(stage.roster); ++at) {
      seat.run(id, at, stage.roster[at]);
    }
  }
}

std::vector<Call> Database::calls() const {
  std::vector<Call> calls;
  for (Statement row = connection_.prepare("SELECT * FROM calls ORDER BY id"); row.step();) {
    calls.push_back(
        {row.id<CallId>(0), row.integer(1), row.text(2), row.text(3), row.text(4), row.text(5)});
  }
  return calls;
}

CallId Database::add_call(const Call& call) const {
  const auto& [ignored, started_ms, command, release, host, sandbox] = call;
  Statement known = connection_.prepare(
      "SELECT id FROM calls WHERE (started_ms, command, release, host, sandbox) = (?, ?, ?, ?, ?)");
  if (known.bind(started_ms, command, release, host, sandbox).step()) {
    return known.id<CallId>(0);
  }
  const CallId id{connection_.integer("SELECT coalesce(max(id), 0) + 1 FROM calls")};
  connection_.prepare("INSERT INTO calls VALUES (?, ?, ?, ?, ?, ?)")
      .run(id, started_ms, command, release, host, sandbox);
  // The setting says whether every match had a sandbox, so nothing ever turns it back.
  if (sandbox == sandbox_off) {
    save_settings({{"sandbox", "false"}});
  }
  return id;
}

void Database::copy_catalog_from(const Database& other) const {
  StoredSettings settings = other.settings();
  // The matches that do not count are not copied, so the rule that found them must not be.
  settings.erase(counting_key);
  save_settings(settings);
  save_scenarios(other.scenarios());
  Statement build = connection_.prepare("INSERT OR IGNORE INTO builds VALUES (?, ?)");
  for (Statement row = other.connection_.prepare("SELECT * FROM builds"); row.step();) {
    build.run(row.bytes(0), row.integer(1));
  }
  save_registry(other.registry());
  save_stages(other.stages());
  save_curves(other.curves());
}

void Database::copy_match_ids_from(const Database& other) const {
  Statement insert = connection_.prepare(
      "INSERT INTO matches(id, group_id, round, seed, ticks) VALUES (?, 0, 0, 0, 0)");
  for (Statement ids = other.connection_.prepare("SELECT id FROM matches ORDER BY id");
       ids.step();) {
    insert.run(ids.integer(0));
  }
}

void Database::forget_plan() const {
  connection_.execute(
      "DELETE FROM settings; DELETE FROM rosters; DELETE FROM stages; DELETE FROM rating_history; "
      "DELETE FROM entrants; DELETE FROM builds; DELETE FROM scenarios; DELETE FROM bots; DELETE "
      "FROM bot_names");
}

}  // namespace snakeladder
