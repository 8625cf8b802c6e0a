#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "runner/analysis/ranking.hpp"

namespace snakeladder {

// Ratings as they were after so many matches. NaN where an entrant had none.
struct History {
  std::vector<std::int64_t> matches;
  std::vector<std::vector<double>> elos;  // by point, and then as the `shown` entrants
};

// A ladder's stored points, or else fits of the first matches. The last point is the ranking's.
History rating_history(const Database& database, const Ranking& ranking,
                       std::span<const EntrantId> shown, const RankOptions& options);

}  // namespace snakeladder
