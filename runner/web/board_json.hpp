#pragma once

#include "runner/analysis/ranking.hpp"

namespace snakeladder {

// Gives the leaderboard's part of a page's data, which a served page also fetches on its own.
// `news` is what news_json gives.
std::string board_json(const Ranking& ranking, const Registry& registry, const std::string& news);

// Gives the version that played before this one, unless that has a row of its own.
std::optional<EntrantId> old_version_without_row(const Standing& bot);

}  // namespace snakeladder
