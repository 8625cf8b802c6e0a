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

// Tests the first named bot against the second. If more are named, both meet those instead of each
// other. It goes on from what its database holds. By default that is a file in the store, one for
// each pair of versions and settings.
SprtOutcome play_sprt(const Experiment& experiment, NamedBots& named, const Hypotheses& hypotheses);

}  // namespace snakeladder
