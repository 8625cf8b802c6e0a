#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "runner/analysis/ranking.hpp"

namespace snakeladder {

// Each point has a number of matches, and the ratings after them. A missing rating is NaN.
struct History {
  std::vector<std::int64_t> matches;
  std::vector<std::vector<double>> elos;  // by point, and then as the `shown` entrants
};

// Gives the points that a ladder stored, or else fits ever more of the matches in the order of
// play. The last point is the ranking itself.
History rating_history(const Database& database, const Ranking& ranking,
                       std::span<const EntrantId> shown, const RankOptions& options);

}  // namespace snakeladder
