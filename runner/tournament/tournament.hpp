#pragma once

#include "runner/store/workshop.hpp"
#include "runner/tournament/plan.hpp"
#include "runner/tournament/sitting.hpp"

namespace snakeladder {

// A database that is open for playing, with the config's bots frozen and entered.
struct Entered {
  Database database;
  std::vector<Contestant> contestants;
};

// Opens the database if there is one, before any slow build, so that a second runner or a changed
// locked key is refused at once.
std::optional<Database> open_if_present(const fs::path& file, const Config& config,
                                        Database::Journal journal);

// Gives the contestants their ids and lists them, with the broken bots, as the config's. Call it in
// a transaction.
void enter_field(const Database& database, Workshop::Field& field);

// Freezes the bots, makes the database if need be, and extends its plan to the config's. Nothing
// is made if a bot is broken, unless `skip_broken`.
Entered enter_tournament(const Config& config, const fs::path& file, const Workshop& workshop,
                         bool skip_broken, Database::Journal journal);

// The plan as of the last `run`; nothing if only a ladder or a test has used the file.
std::optional<Plan> stored_plan(const Database& database);

struct ShardOptions {
  const Database* elsewhere = nullptr;  // has the ids of more matches that need no playing
  std::function<void(const MatchRecord&)> observe = [](const MatchRecord&) {};
};

// Plays the shard's matches that the database does not hold.
void play_missing(const Entered& entered, const Sandbox& sandbox, const Terms& terms, Shard shard,
                  const Effort& effort, const ShardOptions& options = {});

// How many matches a run would play. Builds, makes and changes nothing.
std::int64_t count_matches_to_play(const Config& config, const fs::path& file, Shard shard);

}  // namespace snakeladder
