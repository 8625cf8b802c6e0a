#pragma once

#include <optional>
#include <vector>

#include "engine/ferret.hpp"
#include "engine/position.hpp"
#include "engine/score.hpp"

namespace snakeladder {

struct SeatState {
  Body body;  // It is empty if the snake is dead.
  Command command;
  Algorithm algorithm = Algorithm::left_wall;
  bool owes_segment = false;  // Its next tick of sprinting costs a segment.
  Score score{};

  bool operator==(const SeatState&) const = default;
};

// All that the rules remember between two ticks, as plain data. It leaves out the source of chance,
// so a state tells nothing of where apples will fall.
struct State {
  Rules rules;
  int tick = 0;  // So many ticks have been played.
  std::vector<SeatState> seats{};
  std::vector<Cell> apples{};
  FerretState ferret{};

  bool operator==(const State&) const = default;
};

}  // namespace snakeladder
