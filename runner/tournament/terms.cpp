#include "runner/tournament/terms.hpp"

#include "runner/text/console.hpp"
#include "runner/text/strings.hpp"
#include "runner/tournament/plan.hpp"

namespace snakeladder {
namespace {

template <typename SomeTerms, typename Visit>
void for_each_locked(SomeTerms& terms, Visit visit) {
  auto& [rules, limits] = terms.match;
  visit("players", terms.players);
  visit("seed", terms.seed);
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

bool is_playable(const Terms& terms) {
  const Rules& rules = terms.match.rules;
  const auto within = [](int value, int least, int most) {
    return value >= least && value <= most;
  };
  return within(terms.players, 1, max_seats) && within(rules.width, min_side, max_side) &&
         within(rules.height, min_side, max_side) && within(rules.apples, 0, max_side * max_side) &&
         within(rules.start_length, min_snake_length, max_side) &&
         within(rules.max_ticks, 1, max_ticks_limit);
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

Terms Terms::of(const Config& config) {
  return {config.players, config.seed, config.match, config.rank_by};
}

Terms Terms::of(const Database& database) {
  Settings settings = database.settings();
  Terms terms = of(Config());
  // A runner that was killed at its very start may have written none.
  if (settings.empty()) {
    return terms;
  }
  bool whole = true;
  for_each_locked(terms, [&](const char* key, auto& value) {
    const std::string& text = settings[key];
    const auto number = parse_integer(text);
    whole = whole && (number || text == "true" || text == "false");
    value = static_cast<std::decay_t<decltype(value)>>(number.value_or(text == "true" ? 1 : 0));
  });
  if (!whole || !is_playable(terms)) {
    refuse("{}: the table settings is damaged", database.path().string());
  }
  terms.rank_by = parse_rank_by(settings["rank_by"]);
  return terms;
}

Settings Terms::locked() const {
  Settings settings;
  for_each_locked(*this,
                  [&](const char* key, auto value) { settings[key] = fmt::format("{}", value); });
  return settings;
}

std::string Terms::conflict_with(const Terms& there) const {
  std::vector<std::string> conflicts;
  const Settings theirs = there.locked();
  for (const auto& [key, value] : locked()) {
    if (theirs.at(key) != value) {
      conflicts.push_back(fmt::format("{} is {} there and {} here", key, theirs.at(key), value));
    }
  }
  return joined(conflicts, "; ");
}

Game Terms::play_out(const MatchRecord& record,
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

void require_same_terms(const Database& database, const Config& config, bool for_sprt) {
  if (!holds_or_awaits_matches(database)) {
    return;
  }
  const std::string name = database.path().string();
  if (const auto stages = database.stages();
      (std::ranges::count(stages, sprt_kind, &StageRecord::kind) != 0) != for_sprt) {
    refuse("{} holds a {}; give another file with --db", name,
           for_sprt ? "tournament" : "sequential test");
  }
  if (const std::string conflict = Terms::of(config).conflict_with(Terms::of(database));
      !conflict.empty()) {
    refuse(
        "{}: a locked key differs from the matches in {}: {}. Change it back, or start a new "
        "database with --db",
        config.file.empty() ? "the defaults" : config.file.string(), name, conflict);
  }
}

void adopt_terms(const Database& database, const Config& config) {
  if (!holds_or_awaits_matches(database)) {
    database.forget_plan();
  } else if (Terms::of(database).rank_by != config.rank_by) {
    say("rank_by has changed: placing the stored matches again by {}", describe(config.rank_by));
    database.change_places([&](MatchRecord& match) { set_places(match, config.rank_by); });
  }
  Settings settings = Terms::of(config).locked();
  settings["rank_by"] = describe(config.rank_by);
  settings["sandbox"] = fmt::format("{}", config.match.limits.sandbox);
  // Relative, so that the two can be moved together.
  settings["config_folder"] = config.folder.lexically_relative(folder_of(database));
  settings["config_name"] = config.file.filename();
  database.save_settings(settings);
}

fs::path config_folder_of(const Database& database) {
  return fs::weakly_canonical(folder_of(database) / database.settings()["config_folder"]);
}

Score score_of(const SeatRecord& seat) {
  return {seat.length,    seat.peak_length,   seat.apples,
          seat.kills,     seat.ferret_visits, seat.sprints,
          seat.crossings, seat.died_at,       static_cast<Death>(seat.death)};
}

SeatRecord seat_record(const Score& score) {
  return {.length = score.length,
          .peak_length = score.peak_length,
          .apples = score.apples,
          .kills = score.kills,
          .ferret_visits = score.ferret_visits,
          .sprints = score.sprints,
          .crossings = score.crossings,
          .death = static_cast<int>(score.death),
          .died_at = score.died_at};
}

void set_places(MatchRecord& match, const RankBy& rank_by) {
  thread_local std::vector<Score> scores;
  scores.resize(match.seats.size());
  std::ranges::transform(match.seats, scores.begin(), score_of);
  for (Seat seat = 0; seat < scores.size(); ++seat) {
    match.seats[seat].place = place_of(seat, scores, rank_by);
  }
}

}  // namespace snakeladder
