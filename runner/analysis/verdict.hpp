#pragma once

#include "runner/analysis/ranking.hpp"

namespace snakeladder {

// The terminal and the page both show these sentences.

// Says who is first, and how surely. It is empty for an experiment, and unless two bots have ranks.
std::string verdict_of(const Ranking& ranking);

// Says whether a bot's last edit helped. It is empty unless both versions have been rated.
std::string verdict_on_edit(const Standing& bot);

}  // namespace snakeladder
