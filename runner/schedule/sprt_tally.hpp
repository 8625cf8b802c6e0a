#pragma once

#include <optional>
#include <string>
#include <vector>

#include "runner/rating/sprt.hpp"
#include "runner/schedule/forfeit_count.hpp"

namespace snakeladder {

// How a sequential test stands.
struct SprtTally {
  Entrant new_bot;
  Entrant old_bot;
  Verdict verdict = Verdict::undecided;
  double log_likelihood_ratio = 0;
  Advantage advantage;
  std::int64_t matches = 0;
  std::optional<PairCounts> counts;  // only of a duel between the two
  std::vector<MatchId> losses;       // the first few matches that the new bot lost
  // These are from the matches that count. Copies of the old bot are on its side.
  ForfeitsBySide forfeits;
};

// Gives one line with the ratio, its bounds and the lead.
std::string figures_of(const SprtTally& tally, const Hypotheses& hypotheses);

// Gives the verdict, and then its figures. The terminal and the page both show these lines.
std::vector<std::string> verdict_lines(const SprtTally& tally, const Hypotheses& hypotheses);

}  // namespace snakeladder
