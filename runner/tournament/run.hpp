#pragma once

#include "runner/schedule/plan.hpp"
#include "runner/tournament/driver.hpp"
#include "runner/tournament/open_tournament.hpp"

namespace snakeladder {

// Opens the tournament, and extends its plan to the config's. Nothing is made if a bot is broken,
// unless `skip_broken`.
OpenTournament open_for_run(const Config& config, const fs::path& file, const BotBuilder& builder,
                            bool skip_broken, Database::Journal journal);

// Gives the plan as of the last `run`, or nothing if only a ladder or a test has used the file.
std::optional<Plan> stored_plan(const Database& database);

// Counts the shard's matches that none of the databases holds.
std::int64_t count_missing(const Plan& plan, Shard shard, std::vector<const Database*> databases);

// Plays the shard's matches that are not stored. `report` hears every two seconds how many it has.
void play_missing(const Driver::Setup& setup, std::span<const Contestant> contestants, Shard shard,
                  const std::function<void(std::int64_t)>& report = {});

// Counts the matches that a run would play. It changes no database. Given a builder, it builds the
// bots and leaves out the broken ones.
std::int64_t count_matches_to_play(const Config& config, const fs::path& file, Shard shard,
                                   const BotBuilder* builder);

}  // namespace snakeladder
