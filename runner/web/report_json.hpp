#pragma once

#include <optional>
#include <span>
#include <string>

#include "runner/analysis/deaths.hpp"
#include "runner/analysis/ranking.hpp"

namespace snakeladder {

struct PageOptions : RankOptions {
  std::optional<std::string> title{};
  bool is_public = true;   // A public page lacks bots' stderr and the machine's paths.
  bool is_served = false;  // A served page fetches replays as they are wanted.

  std::string title_for(const fs::path& database) const { return title.value_or(database.stem()); }
};

// Gives the data of the page, as page/types.js describes it.
std::string report_json(const Database& database, const PageOptions& options,
                        KnownKinds* known_kinds = nullptr);
// Gives the leaderboard's part of that data, which a served page also fetches on its own.
std::string board_json(const Ranking& ranking, std::span<const Entrant> entrants);

}  // namespace snakeladder
