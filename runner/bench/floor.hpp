#pragma once

#include <span>

#include "runner/base/descriptor.hpp"

namespace snakeladder {

// Does the least that a runner could do: no game, sandbox, clock or database. A worker pinned to
// each core starts two copies of `bot` for each match, and trades that many constant 32x32 frames
// with them. Returns the seconds taken. With `kept`, each core starts only two copies for all its
// matches.
double time_floor(const fs::path& bot, std::span<const int> ticks_of_matches,
                  std::span<const int> cores, bool kept);

}  // namespace snakeladder
