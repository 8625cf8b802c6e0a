#include "runner/tournament/locked_settings.hpp"

#include "runner/base/console.hpp"
#include "runner/base/progress.hpp"
#include "runner/base/strings.hpp"
#include "storage/editor.hpp"

namespace snakeladder {
namespace {

// A Slurm job's plan lies in its folder from `submit` until its merge.
bool awaits_matches(const Database& database) {
  std::error_code none;
  return !database.stages().empty() &&
         std::ranges::any_of(fs::directory_iterator(jobs_folder_of(database.path()), none),
                             [](const fs::path& job) { return fs::exists(job / job_plan_name); });
}

bool holds_or_awaits_matches(const Database& database) {
  return database.last_match_id() || awaits_matches(database);
}

std::string_view what_is_held_by(std::string_view command) {
  if (command == sprt_kind) {
    return "sequential test";
  }
  if (command == sweep_kind) {
    return "sweep";
  }
  return command == tune_kind ? "tuning run" : "tournament";
}

}  // namespace

std::optional<Database> read_if_used(const fs::path& file) {
  try {
    Database database = Database::open_to_read(file);
    return holds_or_awaits_matches(database) ? std::optional(std::move(database)) : std::nullopt;
  } catch (const std::invalid_argument&) {
    // It may be missing, or a kill may have left it empty. Opening it to write names any other
    // fault.
    return std::nullopt;
  }
}

void require_same_settings(const Database& database, const Config& config,
                           std::string_view command) {
  if (!holds_or_awaits_matches(database)) {
    return;
  }
  const std::string name = database.path().string();
  // Reading the entrants checks them for damage.
  database.entrants();
  for (const StageRecord& stage : database.stages()) {
    if (what_is_held_by(stage.kind) != what_is_held_by(command)) {
      refuse("{} holds a {}; give another file with --db", name, what_is_held_by(stage.kind));
    }
  }
  // A tuning run's trials were chosen by the places as they were.
  if (command == tune_kind && TournamentSettings::of(database).rank_by != config.rank_by) {
    refuse("{} was tuned with another rank_by; change it back, or give another file with --db",
           name);
  }
  const TournamentSettings here = TournamentSettings::of(config);
  TournamentSettings there = TournamentSettings::of(database);
  if (!here.conflict_with(there).empty() && !awaits_matches(database)) {
    std::erase_if(there.scenarios,
                  [&](const Scenario& one) { return !database.has_played(one.id); });
  }
  if (const std::string conflict = here.conflict_with(there); !conflict.empty()) {
    refuse(
        "{}: a locked key differs from the matches in {}: {}. Change it back, or start a new "
        "database with --db",
        config.file.empty() ? "the defaults" : config.file.string(), name, conflict);
  }
}

void adopt_settings(Database& database, const Config& config) {
  if (!holds_or_awaits_matches(database)) {
    Editor(database).forget_plan();
  } else if (TournamentSettings::of(database).rank_by != config.rank_by) {
    say("rank_by has changed: placing the stored matches again by {}", describe(config.rank_by));
    const Progress progress("placing the matches again");
    Editor(database).change_places([&](MatchRecord& match) { set_places(match, config.rank_by); });
  }
  StoredSettings stored = TournamentSettings::of(config).locked();
  stored["rank_by"] = describe(config.rank_by);
  // Once there are matches, this setting says whether all of them had a sandbox. See
  // Editor::add_call.
  if (!database.last_match_id()) {
    stored["sandbox"] = fmt::format("{}", config.match.limits.sandbox);
  }
  // The path is relative, so that the config and the database can be moved together.
  stored["config_folder"] =
      config.folder.lexically_relative(fs::canonical(database.path()).parent_path());
  stored["config_name"] = config.file.filename();
  Editor(database).save_settings(stored);
  std::vector<Scenario> scenarios = database.scenarios();
  find_or_add_scenarios(scenarios, config.scenarios());
  Editor(database).save_scenarios(scenarios);
}

}  // namespace snakeladder
