#pragma once

#include "runner/config/config.hpp"
#include "runner/config/section.hpp"

namespace snakeladder {

// One [[bot]] table.
BotSpec read_bot(const Section& bot);

}  // namespace snakeladder
