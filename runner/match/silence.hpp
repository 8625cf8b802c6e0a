#pragma once

#include "runner/match/bot_process.hpp"

namespace snakeladder {

// Ends a bot whose output has closed before its move, and finds out why it closed. A bot can write
// what it likes on stderr, so only what the runner has measured decides.
//
// Throws Interrupted or std::system_error where the fault is not the bot's.
Forfeit explain_silence(BotProcess& process, const std::string& name);

}  // namespace snakeladder
