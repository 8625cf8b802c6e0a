#pragma once

#include "runner/bots/named_bots.hpp"
#include "runner/schedule/sprt_scheduler.hpp"
#include "runner/tournament/driver.hpp"
#include "runner/tournament/experiment.hpp"

namespace snakeladder {

struct SprtOutcome {
  SprtTally tally;
  fs::path database;
};

// The sequential test of the first two named bots, against the others if there are more. Goes on
// from what its database holds; by default that is a file in the store, one for each pair of
// versions and settings.
SprtOutcome play_sprt(const Experiment& experiment, NamedBots& named, const Hypotheses& hypotheses);

}  // namespace snakeladder
