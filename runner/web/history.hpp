#pragma once

#include "runner/analysis/head_to_head.hpp"

namespace snakeladder {

// The ranked bots' ratings as the matches added up. The last point is the ranking's.
struct History {
  std::vector<std::int64_t> matches;
  std::vector<std::vector<double>> elos;  // by point, then bot; NaN before its first match
};

// From what a ladder stored, or else fitted to ever more of the matches.
History rating_history(const Database& database, const Ranking& ranking, const RankedBots& ranked,
                       const RankOptions& options);

}  // namespace snakeladder
