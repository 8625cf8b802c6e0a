#pragma once

#include <optional>
#include <span>
#include <string>

#include "runner/analysis/ranking.hpp"

namespace snakeladder {

struct PageOptions : RankOptions {
  std::optional<std::string> title{};
  bool is_public = true;   // without bots' stderr and the machine's paths
  bool is_served = false;  // then replays are fetched as they are wanted

  std::string title_for(const fs::path& database) const { return title.value_or(database.stem()); }
};

// The data of the page, as page/types.js describes it.
std::string report_json(const Database& database, const PageOptions& options);
// Its leaderboard, which a served page also gets on its own.
std::string board_json(const Ranking& ranking, std::span<const Entrant> entrants);

}  // namespace snakeladder
