#pragma once

#include "runner/analysis/ranking.hpp"

namespace snakeladder {

// Whole HTML files that need nothing else. Their scripts and styles are in page/.
std::string report_page(const Database& database, const RankOptions& options);
std::string replay_page(const Database& database, MatchId match_id);

}  // namespace snakeladder
