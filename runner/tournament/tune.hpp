#pragma once

#include "runner/analysis/tune_outcome.hpp"
#include "runner/tournament/experiment.hpp"

namespace snakeladder {

struct TunedBot {
  TuneOutcome outcome;
  // These are the values that the bot was given, with the best guess for each that was varied.
  Params params;
  std::string version;  // of the bot that it started from
  fs::path database;
};

// Tunes the first named bot: against the others, or against itself if there are none. Goes on from
// what its database holds, also if that was played with another budget or other ranges.
TunedBot play_tune(const Experiment& experiment, NamedBots& named, const TuneRequest& request);

}  // namespace snakeladder
