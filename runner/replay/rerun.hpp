#pragma once

#include <optional>

#include "runner/base/descriptor.hpp"
#include "runner/values/ids.hpp"

namespace snakeladder {

struct RerunRequest {
  fs::path database;
  MatchId match_id{};
  std::string bot;  // This is NAME, or NAME@VERSION where two of that name played.
  std::optional<fs::path> log;
  std::optional<std::string> config;
  std::optional<std::string> with;  // This bot is fed the boards in place of the one that played.
  std::optional<int> tick;          // Only this tick is shown.
  std::optional<int> seat;          // This says which copy is meant, if the bot had several seats.
};

// Feeds the version that played a match, or another bot, its boards and seed again. Prints
// its stderr by tick, and each tick in which it now moves differently. The boards stay those of the
// stored match.
void rerun_bot(const RerunRequest& request);

}  // namespace snakeladder
