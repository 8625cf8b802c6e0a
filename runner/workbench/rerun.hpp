#pragma once

#include <optional>

#include "runner/process/descriptor.hpp"

namespace snakeladder {

struct RerunOrder {
  fs::path database;
  std::int64_t match_id = 0;
  std::string bot;  // NAME, or NAME@VERSION where two of that name played
  std::optional<fs::path> log;
  std::optional<std::string> config;
};

// Feeds the version that played a match its boards and seed again. Prints its stderr by tick, and
// each tick in which it now moves differently. The boards stay those of the stored match.
void rerun_bot(const RerunOrder& order);

}  // namespace snakeladder
