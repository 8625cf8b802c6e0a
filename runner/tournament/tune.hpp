#pragma once

#include "runner/schedule/tune_scheduler.hpp"
#include "runner/tournament/experiment.hpp"

namespace snakeladder {

struct TuneOutcome {
  bool is_done = false;
  Params start;
  // These are the values that the bot was given, with the best guess for each that was varied.
  Params params;
  std::string version;  // of the bot that it started from
  TuneGain gain;
  ForfeitCount forfeits_in_search;
  std::int64_t matches = 0;
  std::vector<Effects::Effect> effects;  // by range
  fs::path database;
};

// Tunes the first named bot: against the others, or against itself if there are none. Goes on from
// what its database holds, also if that was played with another budget or other ranges.
TuneOutcome play_tune(const Experiment& experiment, NamedBots& named, const TuneRequest& request);

}  // namespace snakeladder
