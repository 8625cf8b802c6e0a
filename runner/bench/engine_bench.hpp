#pragma once

#include <cstdint>
#include <string>

namespace snakeladder {

struct EngineSpeed {
  std::int64_t snake_moves = 0;
  double nanoseconds_each = 0;
};

// Times the engine alone, ferret included, on the recorded moves of four `random` bots. Making a
// game and reading its orders are not timed.
EngineSpeed time_engine(int side, int matches);

// Gives the nanoseconds for a copy of a game and a step of that copy, as a search makes them. The
// games are from every tick of duels between `flood` bots on the default board.
double time_copy_and_step();

struct FloodSpeed {
  double fills_per_second = 0;
  double searches_per_second = 0;  // plain breadth-first, from the same cells of the same boards
};

// Times flood fills on positions from matches of four `flood` bots.
FloodSpeed time_flood(int side);

// Gives a hash of a fixed set of matches of built-in bots: their seeds, frames, moves and
// results. It changes only when behaviour does.
std::string behaviour_signature();

}  // namespace snakeladder
