#pragma once

#include <memory>
#include <span>

#include "runner/config/config.hpp"
#include "runner/schedule/contest.hpp"
#include "runner/schedule/stages.hpp"
#include "runner/tournament/driver.hpp"

namespace snakeladder {

// A contest is one stage of its database. With other bots, versions or rules it is
// another contest, with a stage of its own; with the earlier ones again, it is the earlier contest.

struct PlannedContest {
  ContestSetup setup;
  std::size_t stage;  // This is its index among the stages.
};
// Gives the contest that the config asks for, and adds its stage if `stages` lacks it.
PlannedContest plan_contest(const Config& config, std::span<const Contestant> bots,
                            std::vector<StageRecord>& stages, Numbering numbering);

// Plans the contest, and stores it as the current one. Call it in a transaction.
void begin_contest(Database& database, const Config& config, std::span<const Contestant> bots);

std::int64_t count_missing(const ContestSetup& setup, const Database& database);

// Plays what is missing of the current contest.
void play_contest(const Driver::Setup& setup, std::span<const Contestant> contestants);

// Throws std::invalid_argument if the config is for a contest. `way` is such as "--shard".
void require_plan_in_advance(const Config& config, std::string_view way);

}  // namespace snakeladder
