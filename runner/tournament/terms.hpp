#pragma once

#include "engine/replay.hpp"
#include "runner/config/config.hpp"
#include "storage/database.hpp"

namespace snakeladder {

// What a database's matches were played under.
struct Terms {
  int players = 2;
  std::int64_t seed = 1;
  MatchSettings match;
  RankBy rank_by;

  static Terms of(const Config& config);
  static Terms of(const Database& database);

  // The settings that may not change once a match is stored, by their config keys.
  Settings locked() const;
  // Such as "width is 32 there and 40 here". Empty if the locked settings agree.
  std::string conflict_with(const Terms& there) const;

  Playback playback(const MatchRecord& record) const {
    return {match.rules, static_cast<Seat>(players), static_cast<std::uint64_t>(record.seed),
            record.replay};
  }
  // Plays a stored match to its end. `ferret_steps` is given each cell's number.
  Game play_out(const MatchRecord& record, const std::function<void(int)>& ferret_steps) const;
};

// Throws std::invalid_argument if the database holds matches of other locked settings, or is for
// another command: a sequential test shares its file with nothing.
void require_same_terms(const Database& database, const Config& config, bool for_sprt);

// Writes the config's terms, and places stored matches again if rank_by has changed. Call it in a
// transaction, after require_same_terms.
void adopt_terms(const Database& database, const Config& config);

// The folder that has a folder for each submission to Slurm.
inline fs::path submissions_of(const fs::path& database) { return database.string() + ".shards"; }
constexpr const char* submitted_plan_name = "plan.sqlite";

// Where the config lay that the database was last run with.
fs::path config_folder_of(const Database& database);

Score score_of(const SeatRecord& seat);
SeatRecord seat_record(const Score& score);
void set_places(MatchRecord& match, const RankBy& rank_by);

}  // namespace snakeladder
