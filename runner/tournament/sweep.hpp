#pragma once

#include "runner/analysis/sweep_table.hpp"
#include "runner/config/factors.hpp"
#include "runner/tournament/experiment.hpp"

namespace snakeladder {

// A parameter, and its values as they were typed.
struct SweptParam {
  std::string name;
  std::vector<std::string> values;
};

struct SweepRequest {
  std::vector<std::string> bots;
  std::vector<SweptParam> grid;
  std::vector<std::string> opponents;
  std::int64_t rounds = 1;
  Grouping grouping;
  Objective objective = Objective::score;

  // Throws std::invalid_argument, with the size, if it is too large to play.
  void require_playable(const Config& config) const;
};

struct SweepOutcome {
  std::vector<SweepRow> rows;
  fs::path database;
  std::string best_candidate{};  // a sentence on all scenarios together
};

// Plays each bot with each combination of values, the last parameter changing fastest. Goes on from
// what its database holds.
SweepOutcome play_sweep(const Experiment& experiment, NamedBots& named,
                        const SweepRequest& request);

}  // namespace snakeladder
