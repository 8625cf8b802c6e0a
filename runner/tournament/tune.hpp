#pragma once

#include "runner/schedule/tune_scheduler.hpp"
#include "runner/tournament/experiment.hpp"

namespace snakeladder {

struct TuneOutcome {
  bool is_done = false;
  Params start;
  Params params;  // those that it was given, with the best guess for each that was varied
  std::optional<Advantage> gain;
  std::int64_t matches = 0;
  std::vector<Effects::Effect> effects;  // by range
  fs::path database;
};

// Tunes the first named bot: against the others, or against itself if there are none. Goes on from
// what its database holds.
TuneOutcome play_tune(const Experiment& experiment, NamedBots& named,
                      const std::vector<ParamRange>& ranges, std::int64_t budget);

}  // namespace snakeladder
