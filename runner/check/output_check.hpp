#pragma once

#include "runner/check/bot_check.hpp"
#include "runner/check/recording.hpp"

namespace snakeladder {

// Adds what is wrong with a bot's handshake, its moves and its `stat:` lines.
void check_output(const Recording& recording, bool sees_ferret, Findings& findings);

}  // namespace snakeladder
