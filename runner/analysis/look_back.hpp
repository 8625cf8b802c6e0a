#pragma once

#include "runner/analysis/ranking.hpp"

namespace snakeladder {

// Adds each bot's rank and rating as they were from the matches that had ended by then, and the
// news since.
void look_back(Ranking& ranking, const Database& database, const RankOptions& options,
               std::int64_t until_ms);

// These are the two steps of look_back. The first ranks earlier results, and lists each bot with
// the version that played last in them.
Ranking rank_as_played(const Results& results, RankOptions options);
void compare_with(Ranking& ranking, const Ranking& earlier);

}  // namespace snakeladder
