#pragma once

#include "runner/bots/named_bots.hpp"
#include "runner/schedule/opponent_pool.hpp"
#include "runner/tournament/driver.hpp"

namespace snakeladder {

// How many opponents a pool has, and how many of those are copies that only fill a table.
struct PoolSize {
  std::size_t all;
  std::size_t copies;
};

// What `sprt`, `sweep` and `tune` share: their bots come from the command line, and by default each
// experiment has a database of its own in the store.
struct Experiment {
  std::string_view command;
  Config& config;  // opening the database settles its seed
  fs::path file;   // empty for the default
  RunLimits limits;

  // Opens the database, enters and lists the bots, and saves the stage, whose roster they become.
  // `identity` tells this experiment from others of the same settings. A database whose last stage
  // is another one is refused, unless `may_follow` allows the new stage after it.
  using MayFollow = std::function<bool(const StageRecord& stored, const StageRecord& wanted)>;
  // `asked` is stored with the settings: see stored_experiment.hpp.
  Database open(std::span<Contestant> bots, StageRecord& stage, const std::string& identity,
                const MayFollow& may_follow = {}, const StoredSettings& asked = {}) const;

  // The last `opponents` of the stage's roster are the pool.
  OpponentPool pool_of(const Database& database, const StageRecord& stage, PoolSize opponents,
                       std::int64_t candidates) const;
  Driver::Setup driver_setup(Database& database, const Sandbox& sandbox) const;
};

// Says on standard error which version each NAME@prev or NAME@git/REF among these words is.
void say_previous_versions(const Config& config, NamedBots& named,
                           std::span<const std::string> words);

// Gives a text such as "alice@3fa9\nbob@...", from which a default file's name is made.
std::string names_and_versions(std::span<const Contestant> bots);

std::string scenario_names_json(const Config& config);

// Appends the opponents, in the order of their names, and then as many more of them as it takes to
// fill a table. One that is among the bots already gets a name such as "flood (2)". Returns how
// many were appended.
PoolSize append_opponents(std::vector<Contestant>& bots, std::vector<Contestant> opponents,
                          int players);

}  // namespace snakeladder
