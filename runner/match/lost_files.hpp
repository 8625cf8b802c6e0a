#pragma once

#include "runner/match/bot_process.hpp"

namespace snakeladder {

// A bot that lacks a file which it was promised has not lost. So these throw, and its match is not
// stored.

// Checks the few files that are checked for every match. Returns their identity.
std::uint64_t require_roots(const Contestant& bot);

// For the end of every match: a `read` file that was written and then restored may have shaped it.
void require_same_read_files(const Contestant& bot, const BotProcess& process);

// After a forfeit, this also checks all of its frozen copy and of its language's runtime.
void require_files_after_match(const Contestant& bot, const BotProcess& process,
                               const std::optional<Forfeit>& forfeit);

}  // namespace snakeladder
