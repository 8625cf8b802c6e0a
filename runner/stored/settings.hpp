#pragma once

#include "engine/replay.hpp"
#include "runner/config/config.hpp"
#include "runner/schedule/stages.hpp"
#include "storage/database.hpp"

namespace snakeladder {

// What a database's matches were played under.
struct TournamentSettings {
  int players = 2;
  std::int64_t seed = 1;
  MatchSettings match;
  RankBy rank_by;
  std::vector<Scenario> scenarios;  // of a database, all that it has; of a config, without ids

  static TournamentSettings of(const Config& config);
  static TournamentSettings of(const Database& database);

  // Gives the settings that may not change once a match is stored, by their config keys.
  StoredSettings locked() const;
  // Gives a text such as "width is 32 there and 40 here", which is empty if the locked settings
  // agree.
  std::string conflict_with(const TournamentSettings& there) const;

  MatchSettings for_match_in(const Scenario& scenario) const {
    return {scenario.rules, match.limits, match.keep_logs};
  }
  Playback playback(const MatchRecord& record) const {
    return {scenarios[index(record.scenario)].rules, record.seats.size(), index(record.seed),
            record.replay};
  }
  // Plays a stored match to its end. `ferret_steps` is given each cell's number.
  Game play_out(const MatchRecord& record, const std::function<void(int)>& ferret_steps) const;
};

Numbering numbering_of(const Database& database);

// Gives the wanted scenarios with the ids that they have among the known ones, to which any new
// ones are appended.
std::vector<Scenario> find_or_add_scenarios(std::vector<Scenario>& known,
                                            std::vector<Scenario> wanted);
// Gives the config's scenarios with their ids, once the database has adopted its settings.
std::vector<Scenario> scenarios_to_play(const Database& database, const Config& config);

// These three throw, naming the file and the match, if its replay was pruned. The last two also do
// if it does not play.
void require_replay(const Database& database, const MatchRecord& match);
Game played_out(
    const Database& database, const TournamentSettings& settings, const MatchRecord& match,
    const std::function<void(int)>& ferret_steps = [](int /*cell*/) {});
MatchRecord playable_match(const Database& database, MatchId id);

// These say where the config lay that the database was last run with.
fs::path config_folder_of(const Database& database);
fs::path config_file_of(const Database& database);
// Holds the file that a reader was given with --config, which config_file_of then gives instead. It
// is set before any database is opened.
std::optional<fs::path>& named_config();

void set_places(MatchRecord& match, const RankBy& rank_by);

}  // namespace snakeladder
