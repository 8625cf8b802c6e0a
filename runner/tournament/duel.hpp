#pragma once

#include "runner/rating/sprt.hpp"
#include "runner/tournament/sitting.hpp"

namespace snakeladder {

struct DuelOutcome {
  Verdict verdict = Verdict::undecided;
  PairCounts counts{};
  fs::path database;
  std::vector<std::int64_t> losses;  // the first few matches that the new bot lost
};

// The sequential test of two bots, named as for Lineup. Goes on from what its database holds; by
// default that is a file in the store, one for each pair of versions and settings.
DuelOutcome play_duel(Config config, const std::array<std::string, 2>& new_and_old,
                      const fs::path& file, const Hypotheses& hypotheses, const Effort& effort);

std::string describe(const PairCounts& counts, const Hypotheses& hypotheses);

}  // namespace snakeladder
