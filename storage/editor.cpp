#include "storage/editor.hpp"

#include <fmt/format.h>

#include <chrono>
#include <cmath>

namespace snakeladder {

void Editor::save_settings(const StoredSettings& settings) {
  Statement save = connection_.prepare("INSERT OR REPLACE INTO settings VALUES (?, ?)");
  for (const auto& [key, value] : settings) {
    save.run(key, value);
  }
}

void Editor::save_scenarios(std::span<const Scenario> scenarios) {
  Statement save =
      connection_.prepare("INSERT OR REPLACE INTO scenarios VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)");
  for (const auto& [id, name, players, rules] : scenarios) {
    save.run(id, name, players, rules.width, rules.height, rules.apples, rules.start_length,
             rules.max_ticks, rules.play_out ? 1 : 0);
  }
}

// The list only grows, so rosters that are there already stay as they are.
void Editor::save_stages(std::span<const StageRecord> stages) {
  const std::int64_t known = connection_.integer("SELECT count(*) FROM stages");
  Statement save = connection_.prepare(
      "INSERT INTO stages(id, kind, first_group, first_round, end_round, scenario, state, "
      "group_ids) VALUES (?, ?, ?, ?, ?, ?, nullif(?, ''), ?) "
      "ON CONFLICT DO UPDATE SET end_round = excluded.end_round");
  Statement seat = connection_.prepare("INSERT INTO rosters VALUES (?, ?, ?)");
  for (std::int64_t id = 0; id < std::ssize(stages); ++id) {
    const StageRecord& stage = stages[id];
    save.run(id, stage.kind, stage.first_group, stage.first_round, stage.end_round, stage.scenario,
             stage.state, stage.group_ids);
    if (id < known) {
      continue;
    }
    for (std::int64_t at = 0; at < std::ssize(stage.roster); ++at) {
      seat.run(id, at, stage.roster[at]);
    }
  }
}

void Editor::save_list(std::string_view table, const auto& ids) {
  connection_.prepare(fmt::format("DELETE FROM {}", table)).run();
  Statement save = connection_.prepare(fmt::format("INSERT INTO {} VALUES (?, ?)", table));
  for (std::int64_t position = 0; position < std::ssize(ids); ++position) {
    save.run(position, ids[position]);
  }
}

void Editor::save_plan_lists(const PlanLists& lists) {
  save_list("planned_entrants", lists.roster);
  save_list("planned_scenarios", lists.scenarios);
}

void Editor::save_current_scenarios(std::span<const ScenarioId> scenarios) {
  save_list("current_scenarios", scenarios);
}

CallId Editor::add_call(const Call& call) {
  constexpr const char* columns =
      "started_ms, command, release, host, sandbox, machine, cores, speed, slowdown";
  const auto id_from = [&](const std::string& sql) {
    return CallId{connection_.integer(sql, call.started_ms, call.command, call.release, call.host,
                                      call.sandbox, call.machine, call.cores, call.speed,
                                      call.slowdown)};
  };
  const CallId known = id_from(fmt::format(
      "SELECT coalesce(max(id), -1) FROM calls WHERE ({}) = (?, ?, ?, ?, ?, ?, ?, ?, ?)", columns));
  if (number(known) >= 0) {
    return known;
  }
  const CallId id = id_from(fmt::format(
      "INSERT INTO calls({}) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING id", columns));
  // The setting says whether every match had a sandbox, so nothing ever turns it back.
  if (call.sandbox == sandbox_off) {
    save_settings({{"sandbox", "false"}});
  }
  return id;
}

void Editor::save_catalog(const Catalog& catalog) {
  StoredSettings settings = catalog.settings;
  // The matches that do not count are not copied, so the rule that found them must not be.
  settings.erase(counting_key);
  save_settings(settings);
  save_scenarios(catalog.scenarios);
  Statement build = connection_.prepare("INSERT OR IGNORE INTO builds VALUES (?, ?)");
  for (const auto& [version, first_seen_ms] : catalog.builds) {
    build.run(version, first_seen_ms);
  }
  save_registry(catalog.registry);
  add_events(catalog.events);
  save_stages(catalog.stages);
  save_plan_lists(catalog.plan_lists);
  save_current_scenarios(catalog.current_scenarios);
  save_curves(catalog.curves);
}

void Editor::copy_match_ids_from(const Database& other) {
  Statement insert = connection_.prepare(
      "INSERT INTO matches(id, group_id, round, seed, ticks) VALUES (?, 0, 0, 0, 0)");
  for (Statement ids = other.connection().prepare("SELECT id FROM matches ORDER BY id");
       ids.step();) {
    insert.run(ids.integer(0));
  }
}

void Editor::forget_plan() {
  for (const char* table :
       {"settings", "rosters", "stages", "planned_entrants", "planned_scenarios",
        "current_scenarios", "rating_history", "bot_events", "metric_names", "entrants", "builds",
        "scenarios", "bots", "bot_names"}) {
    connection_.prepare(fmt::format("DELETE FROM {}", table)).run();
  }
}

void Editor::save_registry(const Registry& registry) {
  // Names are unique, and two bots may be swapping theirs.
  connection_.execute("UPDATE bots SET name = NULL; DELETE FROM bot_names");
  Statement save_bot = connection_.prepare(
      "INSERT OR REPLACE INTO bots VALUES (?, nullif(?, ''), nullif(?, ''), nullif(?, ''), ?, ?, "
      "nullif(?, ''), nullif(?, ''))");
  Statement save_name = connection_.prepare("INSERT OR REPLACE INTO bot_names VALUES (?, ?, ?)");
  for (const BotRecord& bot : registry.bots) {
    save_bot.run(bot.id, bot.name, bot.disqualified, bot.previous_version, bot.is_reference ? 1 : 0,
                 bot.is_late ? 1 : 0, bot.failure.cause, bot.failure.version);
    for (const std::string& name : bot.former_names) {
      save_name.run(name, 1, bot.id);
    }
    for (const std::string& name : bot.upload_names) {
      save_name.run(name, 0, bot.id);
    }
  }
  Statement update = connection_.prepare(
      "UPDATE entrants SET bot = ?2, same_as = nullif(?3, ?1), listed = ?4, listed_order = ?5, "
      "benched = ?6 WHERE id = ?1");
  const std::int64_t stored = connection_.integer("SELECT count(*) FROM entrants");
  for (const Entrant& entrant : registry.entrants) {
    if (number(entrant.id) >= stored) {
      insert(entrant, 0);
    }
    update.run(entrant.id, entrant.bot, entrant.same_as.value_or(entrant.id),
               entrant.listed ? 1 : 0, entrant.listed_order, entrant.is_benched ? 1 : 0);
  }
}

void Editor::insert(const Entrant& entrant, std::int64_t first_seen_ms) {
  const std::string& build = entrant.build.empty() ? entrant.version : entrant.build;
  if (!build.empty()) {
    connection_.prepare("INSERT OR IGNORE INTO builds VALUES (?, ?)").run(build, first_seen_ms);
  }
  // The column `name` must be unique for each version, though a bot may take a name that another
  // has given up.
  connection_
      .prepare(
          "INSERT INTO entrants(id, bot, name, version, build, params, variant_of) "
          "VALUES (?1, ?2, iif(EXISTS (SELECT * FROM entrants WHERE name = ?3 AND version = ?4), "
          "?3 || '@' || ?1, ?3), ?4, nullif(?5, ''), ?6, ?7)")
      .run(entrant.id, entrant.bot, entrant.name, entrant.version, build, entrant.params,
           entrant.seed_name.empty() ? entrant.name : entrant.seed_name);
}

EntrantId Editor::enter(const Entrant& entrant) {
  connection_
      .prepare("INSERT OR IGNORE INTO bots(id, name) VALUES ((SELECT count(*) FROM bots), ?)")
      .run(entrant.name);
  const BotId bot{connection_.integer("SELECT id FROM bots WHERE name = ?", entrant.name)};
  Statement known = connection_.prepare(
      "SELECT id FROM entrants WHERE bot = ? AND version = ? AND same_as IS NULL");
  if (known.bind(bot, entrant.version).step()) {
    return known.id<EntrantId>(0);
  }
  Entrant added = entrant;
  added.id = EntrantId{connection_.integer("SELECT coalesce(max(id) + 1, 0) FROM entrants")};
  added.bot = bot;
  if (index(added.id) >= most_entrants) {
    throw std::invalid_argument(
        fmt::format("{} has no room for {}: a database holds at most {} bots and versions. Start "
                    "another with --db",
                    database_.path().string(), entrant.name, most_entrants));
  }
  insert(added, std::chrono::system_clock::now().time_since_epoch() / std::chrono::milliseconds(1));
  return added.id;
}

void Editor::save_previous_version(EntrantId current, const std::string& previous) {
  // If the store knows of none, the version that this one replaces here is the last to have played.
  connection_
      .prepare(
          "UPDATE bots SET previous_version = coalesce(nullif(?2, ''), (SELECT version FROM "
          "entrants WHERE bot = bots.id AND id != ?1 AND listed AND version != ''), "
          "previous_version) WHERE id = (SELECT bot FROM entrants WHERE id = ?1)")
      .run(current, previous);
}

void Editor::list_only(std::span<const EntrantId> entrants) {
  connection_.execute("UPDATE entrants SET listed = 0 WHERE listed");
  const std::int64_t order =
      connection_.integer("SELECT coalesce(max(listed_order), 0) + 1 FROM entrants");
  Statement list =
      connection_.prepare("UPDATE entrants SET listed = 1, listed_order = ? WHERE id = ?");
  for (const EntrantId entrant : entrants) {
    list.run(order, entrant);
  }
}

void Editor::save_failures(const std::map<std::string, BuildFailure>& failures) {
  connection_.execute("UPDATE bots SET failure = NULL, failed_version = NULL");
  Statement save = connection_.prepare(
      "UPDATE bots SET failure = ?, failed_version = nullif(?, '') WHERE name = ?");
  for (const auto& [name, failure] : failures) {
    save.run(failure.cause, failure.version, name);
  }
}

void Editor::save_benched(EntrantId entrant, bool is_benched) {
  connection_.prepare("UPDATE entrants SET benched = ? WHERE id = ?")
      .run(is_benched ? 1 : 0, entrant);
}

void Editor::add_events(std::span<const BotEvent> events) {
  Statement add = connection_.prepare("INSERT INTO bot_events VALUES (NULL, ?, ?, ?, ?, ?)");
  for (const auto& [time_ms, entrant, version, kind, detail] : events) {
    add.run(time_ms, entrant, version, name(kind), detail);
  }
}

void Editor::save_progress(const ProgressRecord& progress) {
  connection_.execute("DELETE FROM progress; DELETE FROM machine_states");
  connection_.prepare("INSERT INTO progress VALUES (?, ?, ?, ?, ?, ?, '', ?, ?)")
      .run(progress.command, progress.updated_ms, progress.rate, progress.done,
           progress.seconds_left, progress.summary, static_cast<int>(progress.ending),
           progress.is_resting ? 1 : 0);
  Statement save = connection_.prepare("INSERT INTO machine_states VALUES (?, ?, ?, ?, ?, ?, ?)");
  for (const auto& [name, host, cores, slowdown, state, detail, matches] : progress.machines) {
    save.run(name, host, cores, slowdown, state, detail, matches);
  }
}

void Editor::save_curves(std::span<const CurvePoint> points) {
  connection_.execute("DELETE FROM curves");
  Statement save = connection_.prepare("INSERT INTO curves VALUES (?, ?, ?, ?, ?, ?)");
  for (const auto& [chart, series, x, y, error, label] : points) {
    if (std::isfinite(y) && std::isfinite(error)) {
      save.run(chart, series, x, y, error, label);
    }
  }
}

void Editor::save_uncounted_matches(const UncountedMatches& uncounted) {
  connection_.execute("DELETE FROM uncounted_matches; DELETE FROM uncounted_ferret_steps");
  Statement save_id = connection_.prepare("INSERT INTO uncounted_matches VALUES (?)");
  for (const MatchId id : uncounted.ids) {
    save_id.run(id);
  }
  run_for_each_cell("INSERT INTO uncounted_ferret_steps VALUES (?, ?, ?, ?)",
                    uncounted.ferret_steps);
}

void Editor::add_ferret_steps(std::span<const std::vector<std::int64_t>> steps) {
  run_for_each_cell(
      "INSERT INTO ferret_steps VALUES (?1, ?2, ?3, ?4) "
      "ON CONFLICT DO UPDATE SET visits = visits + ?4",
      steps);
}

// Runs the statement with the scenario, y, x and steps of each cell that has any.
void Editor::run_for_each_cell(std::string_view sql,
                               std::span<const std::vector<std::int64_t>> steps) {
  Statement statement = connection_.prepare(sql);
  const std::vector<Scenario> scenarios = database_.scenarios();
  for (std::size_t at = 0; at < steps.size(); ++at) {
    const int width = scenarios[at].rules.width;
    for (int cell = 0; cell < std::ssize(steps[at]); ++cell) {
      if (steps[at][cell] != 0) {
        statement.run(scenarios[at].id, cell / width, cell % width, steps[at][cell]);
      }
    }
  }
}

void Editor::remove_matches(std::span<const MatchId> ids,
                            std::span<const std::vector<std::int64_t>> ferret_steps) {
  const auto run_for_each = [&](std::string_view sql) {
    Statement statement = connection_.prepare(sql);
    for (const MatchId id : ids) {
      statement.run(id);
    }
  };
  run_for_each(
      "UPDATE call_totals SET matches = matches - 1, forfeits = forfeits - "
      "(SELECT count(*) FROM seats WHERE match_id = ?1 AND death >= 4) "
      "WHERE call = (SELECT call FROM matches WHERE id = ?1)");
  for (const char* table :
       {"seats", "replays", "forfeit_evidence", "trial_params", "seat_metrics", "logs"}) {
    run_for_each(fmt::format("DELETE FROM {} WHERE match_id = ?", table));
  }
  run_for_each("DELETE FROM matches WHERE id = ?");
  run_for_each_cell(
      "UPDATE ferret_steps SET visits = visits - ?4 WHERE (scenario, y, x) = (?1, ?2, ?3)",
      ferret_steps);
  connection_.execute(
      "DELETE FROM call_totals WHERE matches = 0; DELETE FROM ferret_steps WHERE visits = 0");

  save_uncounted_matches({});
  const std::int64_t removals =
      connection_.integer("SELECT value FROM settings WHERE key = ?", removals_key);
  save_settings({{counting_key, ""}, {removals_key, std::to_string(removals + 1)}});
}

// It reads a stretch of matches and then changes them, because a table must not change under a
// query that reads it.
void Editor::change_places(const std::function<void(MatchRecord&)>& reorder) {
  constexpr int stretch = 4096;
  Statement update = connection_.prepare(
      "UPDATE seats SET place = ?1 WHERE match_id = ?2 AND seat = ?3 AND place != ?1");
  for (auto ids = database_.match_ids({}, stretch); !ids.empty();
       ids = database_.match_ids({ids.back() + 1}, stretch)) {
    std::vector<MatchRecord> matches;
    database_.for_each_match(Database::Detail::results,
                             [&](const MatchRecord& match) { matches.push_back(match); },
                             {ids.front(), ids.back() + 1});
    for (MatchRecord& match : matches) {
      reorder(match);
      for (std::int64_t seat = 0; seat < std::ssize(match.seats); ++seat) {
        update.run(match.seats[seat].place, match.id, seat);
      }
    }
  }
}

}  // namespace snakeladder
