#include "runner/stored/settings.hpp"

#include "engine/board_fields.hpp"
#include "runner/base/strings.hpp"
#include "runner/schedule/plan.hpp"

namespace snakeladder {
namespace {

template <typename SomeSettings, typename Visit>
void for_each_locked(SomeSettings& settings, Visit visit) {
  auto& limits = settings.match.limits;
  visit("players", settings.players);
  visit("seed", settings.seed);
  for_each_board_field(settings.match.rules,
                       [&](const BoardField& field, auto& value) { visit(field.name, value); });
  visit("move_ms", limits.move_ms);
  visit("reserve_ms", limits.reserve_ms);
  visit("startup_ms", limits.startup_ms);
  visit("memory_mb", limits.memory_mb);
  visit("processes", limits.processes);
}

StoredSettings keys_of(const Scenario& scenario) {
  StoredSettings keys{{"players", std::to_string(scenario.players)}};
  for_each_board_field(scenario.rules, [&](const BoardField& field, auto value) {
    keys[field.name] = fmt::format("{}", value);
  });
  return keys;
}

std::string differences(const StoredSettings& here, const StoredSettings& there) {
  std::vector<std::string> conflicts;
  for (const auto& [key, value] : here) {
    if (there.at(key) != value) {
      conflicts.push_back(fmt::format("{} is {} there and {} here", key, there.at(key), value));
    }
  }
  return joined(conflicts, "; ");
}

const Scenario* latest_named(std::span<const Scenario> scenarios, const std::string& name) {
  const auto found = std::find_if(scenarios.rbegin(), scenarios.rend(),
                                  [&](const Scenario& one) { return one.name == name; });
  return found != scenarios.rend() ? &*found : nullptr;
}

}  // namespace

TournamentSettings TournamentSettings::of(const Config& config) {
  return {config.players, config.seed, config.match, config.rank_by, config.scenarios()};
}

TournamentSettings TournamentSettings::of(const Database& database) {
  StoredSettings stored = database.settings();
  TournamentSettings settings = of(Config());
  // A runner that was killed at its very start may have written none.
  if (stored.empty() && !database.last_match_id()) {
    return settings;
  }
  // Format 1 has no such key.
  stored.try_emplace("reserve_ms", "0");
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
  settings.scenarios = database.scenarios();
  const auto has_room = [](const Scenario& one) {
    return one.players <= start_capacity(one.rules);
  };
  if (!whole || settings.players != database.stride() || settings.scenarios.empty() ||
      !std::ranges::all_of(settings.scenarios, has_room)) {
    database.refuse_damaged("the table settings");
  }
  const Numbering numbering{settings.players, settings.seed, settings.scenarios};
  if (!std::ranges::all_of(database.stages(),
                           [&](const StageRecord& stage) { return numbering.is_sound(stage); })) {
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
  std::string conflict = differences(locked(), there.locked());
  for (const Scenario& scenario : scenarios) {
    const Scenario* theirs = latest_named(there.scenarios, scenario.name);
    if (conflict.empty() && theirs != nullptr && keys_of(scenario) != keys_of(*theirs)) {
      conflict = fmt::format("in the scenario {}, {}", scenario.name,
                             differences(keys_of(scenario), keys_of(*theirs)));
    }
  }
  return conflict;
}

Numbering numbering_of(const Database& database) {
  const TournamentSettings settings = TournamentSettings::of(database);
  return {settings.players, settings.seed, settings.scenarios, database.first_unused_group()};
}

std::vector<Scenario> find_or_add_scenarios(std::vector<Scenario>& known,
                                            std::vector<Scenario> wanted) {
  for (Scenario& scenario : wanted) {
    if (const Scenario* same = latest_named(known, scenario.name);
        same != nullptr && keys_of(*same) == keys_of(scenario)) {
      scenario.id = same->id;
    } else {
      scenario.id = ScenarioId{std::ssize(known)};
      known.push_back(scenario);
    }
  }
  return wanted;
}

std::vector<Scenario> scenarios_to_play(const Database& database, const Config& config) {
  std::vector<Scenario> known = database.scenarios();
  return find_or_add_scenarios(known, config.scenarios());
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

void require_replay(const Database& database, const MatchRecord& match) {
  if (is_pruned(match)) {
    refuse("{}: match {} was pruned, so its moves and logs are gone; its result stays",
           database.path().string(), number(match.id));
  }
}

Game played_out(const Database& database, const TournamentSettings& settings,
                const MatchRecord& match, const std::function<void(int)>& ferret_steps) {
  require_replay(database, match);
  try {
    return settings.play_out(match, ferret_steps);
  } catch (const std::invalid_argument& why) {
    database.refuse_damaged(fmt::format("match {} ({})", number(match.id), why.what()));
  }
}

MatchRecord playable_match(const Database& database, MatchId id) {
  MatchRecord match = database.match(id);
  played_out(database, TournamentSettings::of(database), match);
  return match;
}

fs::path config_folder_of(const Database& database) {
  return fs::weakly_canonical(fs::canonical(database.path()).parent_path() /
                              database.settings()["config_folder"]);
}

fs::path config_file_of(const Database& database) {
  return named_config().value_or(config_folder_of(database) / database.settings()["config_name"]);
}

std::optional<fs::path>& named_config() {
  static std::optional<fs::path> file;
  return file;
}

void set_places(MatchRecord& match, const RankBy& rank_by) {
  thread_local std::vector<Score> scores;
  scores.assign(match.seats.begin(), match.seats.end());
  for (Seat seat = 0; seat < scores.size(); ++seat) {
    match.seats[seat].place = place_of(seat, scores, rank_by);
  }
}

}  // namespace snakeladder
