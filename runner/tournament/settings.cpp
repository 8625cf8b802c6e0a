#include "runner/tournament/settings.hpp"

#include "runner/base/console.hpp"
#include "runner/base/progress.hpp"
#include "runner/base/strings.hpp"
#include "runner/schedule/plan.hpp"

namespace snakeladder {
namespace {

template <typename SomeSettings, typename Visit>
void for_each_locked(SomeSettings& settings, Visit visit) {
  auto& [rules, limits] = settings.match;
  visit("players", settings.players);
  visit("seed", settings.seed);
  visit("width", rules.width);
  visit("height", rules.height);
  visit("apples", rules.apples);
  visit("start_length", rules.start_length);
  visit("max_ticks", rules.max_ticks);
  visit("play_out", rules.play_out);
  visit("move_ms", limits.move_ms);
  visit("startup_ms", limits.startup_ms);
  visit("memory_mb", limits.memory_mb);
  visit("processes", limits.processes);
}

// A submission's plan lies there from `submit` until its merge.
bool holds_or_awaits_matches(const Database& database) {
  std::error_code none;
  return database.last_match_id() ||
         (!database.stages().empty() &&
          std::ranges::any_of(
              fs::directory_iterator(submissions_of(database.path()), none),
              [](const fs::path& job) { return fs::exists(job / submitted_plan_name); }));
}

fs::path folder_of(const Database& database) {
  return fs::canonical(database.path()).parent_path();
}

}  // namespace

TournamentSettings TournamentSettings::of(const Config& config) {
  return {config.players, config.seed, config.match, config.rank_by};
}

TournamentSettings TournamentSettings::of(const Database& database) {
  StoredSettings stored = database.settings();
  TournamentSettings settings = of(Config());
  // A runner that was killed at its very start may have written none.
  if (stored.empty() && !database.last_match_id()) {
    return settings;
  }
  bool whole = true;
  for_each_locked(settings, [&](const char* key, auto& value) {
    const std::string& text = stored[key];
    const auto number = parse_integer(text);
    whole = whole && (number || text == "true" || text == "false");
    value = static_cast<std::decay_t<decltype(value)>>(number.value_or(text == "true" ? 1 : 0));
  });
  try {
    settings.rank_by = parse_rank_by(stored["rank_by"]);
  } catch (const std::invalid_argument&) {
    whole = false;
  }
  if (!whole || database.scenarios() != settings.scenarios() ||
      settings.players > start_capacity(settings.match.rules)) {
    database.refuse_damaged("the table settings");
  }
  if (!std::ranges::all_of(database.stages(), [&](const StageRecord& stage) {
        return is_sound(stage, settings.players);
      })) {
    database.refuse_damaged("the table stages or rosters");
  }
  return settings;
}

StoredSettings TournamentSettings::locked() const {
  StoredSettings stored;
  for_each_locked(*this,
                  [&](const char* key, auto value) { stored[key] = fmt::format("{}", value); });
  return stored;
}

std::string TournamentSettings::conflict_with(const TournamentSettings& there) const {
  std::vector<std::string> conflicts;
  const StoredSettings theirs = there.locked();
  for (const auto& [key, value] : locked()) {
    if (theirs.at(key) != value) {
      conflicts.push_back(fmt::format("{} is {} there and {} here", key, theirs.at(key), value));
    }
  }
  return joined(conflicts, "; ");
}

Game TournamentSettings::play_out(const MatchRecord& record,
                                  const std::function<void(int)>& ferret_steps) const {
  Playback played = playback(record);
  const Game& game = played.game();
  while (played.advance()) {
    if (game.ferret().stepped()) {
      ferret_steps(game.geometry().number(game.ferret().pose().cell));
    }
  }
  return std::move(played).release();
}

MatchRecord playable_match(const Database& database, MatchId id) {
  const TournamentSettings settings = TournamentSettings::of(database);
  MatchRecord match = database.match(id);
  try {
    settings.play_out(match, [](int /*cell*/) {});
  } catch (const std::invalid_argument& why) {
    database.refuse_damaged(fmt::format("match {} ({})", number(id), why.what()));
  }
  return match;
}

void require_same_settings(const Database& database, const Config& config, bool for_sprt) {
  if (!holds_or_awaits_matches(database)) {
    return;
  }
  const std::string name = database.path().string();
  // Reading them checks them.
  database.entrants();
  if (const auto stages = database.stages();
      (std::ranges::count(stages, sprt_kind, &StageRecord::kind) != 0) != for_sprt) {
    refuse("{} holds a {}; give another file with --db", name,
           for_sprt ? "tournament" : "sequential test");
  }
  if (const std::string conflict =
          TournamentSettings::of(config).conflict_with(TournamentSettings::of(database));
      !conflict.empty()) {
    refuse(
        "{}: a locked key differs from the matches in {}: {}. Change it back, or start a new "
        "database with --db",
        config.file.empty() ? "the defaults" : config.file.string(), name, conflict);
  }
}

void adopt_settings(const Database& database, const Config& config) {
  if (!holds_or_awaits_matches(database)) {
    database.forget_plan();
  } else if (TournamentSettings::of(database).rank_by != config.rank_by) {
    say("rank_by has changed: placing the stored matches again by {}", describe(config.rank_by));
    const Progress progress("placing the matches again");
    database.change_places([&](MatchRecord& match) { set_places(match, config.rank_by); });
  }
  StoredSettings stored = TournamentSettings::of(config).locked();
  stored["rank_by"] = describe(config.rank_by);
  // From the first match on, it tells of the matches: see Database::add_call.
  if (!database.last_match_id()) {
    stored["sandbox"] = fmt::format("{}", config.match.limits.sandbox);
  }
  // Relative, so that the two can be moved together.
  stored["config_folder"] = config.folder.lexically_relative(folder_of(database));
  stored["config_name"] = config.file.filename();
  database.save_settings(stored);
  database.save_scenarios(TournamentSettings::of(config).scenarios());
}

fs::path config_folder_of(const Database& database) {
  return fs::weakly_canonical(folder_of(database) / database.settings()["config_folder"]);
}

void set_places(MatchRecord& match, const RankBy& rank_by) {
  thread_local std::vector<Score> scores;
  scores.assign(match.seats.begin(), match.seats.end());
  for (Seat seat = 0; seat < scores.size(); ++seat) {
    match.seats[seat].place = place_of(seat, scores, rank_by);
  }
}

}  // namespace snakeladder
