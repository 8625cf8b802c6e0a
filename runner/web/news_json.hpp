#pragma once

#include "runner/analysis/news.hpp"

namespace snakeladder {

// Gives the page's news, the latest first. Without `since_ms`, a tournament whose bots have only
// joined has none. A public page does not say why a build failed, since that quotes a team's code.
std::string news_json(const Database& database, const Counting& counting,
                      std::optional<std::int64_t> since_ms, bool is_public);

}  // namespace snakeladder
