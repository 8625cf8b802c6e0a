#pragma once

#include <cstdint>
#include <vector>

namespace snakeladder {

// The work by which machines are compared. Like a searching bot, it walks a board, takes branches
// that cannot be predicted, and looks positions up in a table that outgrows the first caches.
//
// Speeds are stored and written in configs, so a round must always stay the same work. For that
// reason this file is compiled with the same options in every build.
class SpeedWorkload {
 public:
  SpeedWorkload();

  void play_round();

 private:
  std::vector<std::uint32_t> table_;
  std::uint64_t position_ = 1;
};

}  // namespace snakeladder
