#pragma once

#include "runner/analysis/results.hpp"
#include "runner/bots/bot_builder.hpp"
#include "runner/schedule/ladder_scheduler.hpp"
#include "runner/tournament/driver.hpp"

namespace snakeladder {

struct LadderRequest {
  fs::path file;
  RunLimits limits;
  Goal goal;
  bool stays = false;  // At its goal it waits for the field to change.
};

struct LadderOutcome {
  Database database;
  bool goal_is_met;  // true without a goal
};

// Plays, choosing opponents by rating and following the config, until the goal, a limit or an
// interrupt.
LadderOutcome play_ladder(const Config& config, const BotBuilder& builder,
                          const LadderRequest& request);

// A goal is judged on the ranking that `rank` would print.
Assessment assess_for_goal(const Results& results);

}  // namespace snakeladder
