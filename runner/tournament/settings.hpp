#pragma once

#include "engine/replay.hpp"
#include "runner/config/config.hpp"
#include "storage/database.hpp"

namespace snakeladder {

// What a database's matches were played under.
struct TournamentSettings {
  int players = 2;
  std::int64_t seed = 1;
  MatchSettings match;
  RankBy rank_by;

  static TournamentSettings of(const Config& config);
  static TournamentSettings of(const Database& database);

  std::vector<Scenario> scenarios() const { return {{.players = players, .rules = match.rules}}; }

  // The settings that may not change once a match is stored, by their config keys.
  StoredSettings locked() const;
  // Such as "width is 32 there and 40 here". Empty if the locked settings agree.
  std::string conflict_with(const TournamentSettings& there) const;

  Playback playback(const MatchRecord& record) const {
    return {match.rules, static_cast<Seat>(players), index(record.seed), record.replay};
  }
  // Plays a stored match to its end. `ferret_steps` is given each cell's number.
  Game play_out(const MatchRecord& record, const std::function<void(int)>& ferret_steps) const;
};

// A stored match whose replay is known to play. Otherwise it throws, naming the file and the match.
MatchRecord playable_match(const Database& database, MatchId id);

// Throws std::invalid_argument if the database holds matches of other locked settings, or is for
// another command: a sequential test shares its file with nothing.
void require_same_settings(const Database& database, const Config& config, bool for_sprt);

// Writes the config's settings, and places stored matches again if rank_by has changed. Call it in
// a transaction, after require_same_settings.
void adopt_settings(const Database& database, const Config& config);

// The folder that has a folder for each submission to Slurm.
inline fs::path submissions_of(const fs::path& database) { return database.string() + ".shards"; }
constexpr const char* submitted_plan_name = "plan.sqlite";

// Where the config lay that the database was last run with.
fs::path config_folder_of(const Database& database);

void set_places(MatchRecord& match, const RankBy& rank_by);

}  // namespace snakeladder
