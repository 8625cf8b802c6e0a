#pragma once

#include "runner/analysis/ranking.hpp"

namespace snakeladder {

struct PageOptions : RankOptions {
  std::optional<std::string> title{};
  bool is_public = false;  // without bots' stderr and the machine's paths
};

// Whole HTML files that need nothing else. Their scripts and styles are in page/.
std::string report_page(const Database& database, const PageOptions& options);
std::string replay_page(const Database& database, MatchId match_id);

}  // namespace snakeladder
