#pragma once

#include "runner/match/bot_process.hpp"

namespace snakeladder {

// A bot that lacks a file which it was promised has not lost. So these throw, and its match is not
// stored.

// Checks the few files that are checked for every match. Returns their identity.
std::uint64_t require_roots(const Contestant& bot);

// How a bot has forfeited a match.
struct Failure {
  Forfeit forfeit;
  int tick = 0;
  std::string_view last_errors;
};

// Checks those few files again. After a forfeit, it also checks all of the bot's frozen copy and of
// its language's runtime.
void require_files_after_match(const Contestant& bot, const BotProcess& process,
                               const std::optional<Failure>& failure);

}  // namespace snakeladder
