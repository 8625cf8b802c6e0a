#pragma once

#include "runner/schedule/plan.hpp"
#include "runner/tournament/driver.hpp"
#include "runner/tournament/last_good.hpp"
#include "runner/tournament/open_tournament.hpp"

namespace snakeladder {

// Throws std::invalid_argument if the config's plan is too large for its ids or its format, or is
// a contest with a reference.
void require_countable(const Config& config);

// Prints a note if the config's rounds play only a sample of the tables.
void tell_of_samples(const Config& config);

// Throws std::invalid_argument if a bot is broken, unless `skip_broken` and the others can play. A
// broken bot then plays with its last good version, if it has one.
BotBuilder::Field playable_field(const Config& config, const BotBuilder& builder,
                                 BotBuilder::Field field, const LastGoodVersions& last_good,
                                 bool skip_broken);

// Extends the stages to what the config wants of these bots. The config's scenarios are added to
// the numbering if it lacks them.
Plan plan_for(const Config& config, std::span<const Contestant> bots,
              std::vector<StageRecord> stages, Numbering numbering);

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

}  // namespace snakeladder
