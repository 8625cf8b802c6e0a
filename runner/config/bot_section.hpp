#pragma once

#include "runner/config/config.hpp"
#include "runner/config/section.hpp"

namespace snakeladder {

// Reads one [[bot]] table.
BotSpec read_bot(const Section& bot);

}  // namespace snakeladder
