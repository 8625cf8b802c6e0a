#pragma once

#include "engine/game_view.hpp"

namespace snakeladder {

// Gives the ways that a snake can go: straight on, right and left.
constexpr std::array<Direction, 3> ways_on(Direction heading) {
  return {heading, turned(heading, 1), turned(heading, 3)};
}

// What a move runs into. A move over several cells has the footing of the worst.
enum class Footing : std::uint8_t { clear, on_a_tail, deadly };

struct Prospect {
  Command command;
  MovePlan plan;
  Footing footing = Footing::clear;
};

Prospect prospect_of(GameView game, Seat seat, Command command, bool owes_segment = false);

// The distance to the nearest apple; 0 on a board without apples.
int distance_to_apple(GameView game, Cell from);

// Whether another snake's head could walk into the cell in this tick.
bool is_contested(GameView game, Seat seat, Cell cell);

// Keeps the command of the highest worth, and picks evenly among equals.
class Choice {
 public:
  Choice(Direction fallback, Random& random) : best_{fallback, false}, random_(random) {}

  void consider(Command command, int worth) {
    if (equals_ == 0 || worth > worth_) {
      equals_ = 0;
      worth_ = worth;
    }
    if (worth < worth_) {
      return;
    }
    ++equals_;
    if (equals_ == 1 || random_.below(equals_) == 0) {
      best_ = command;
    }
  }

  Command best() const { return best_; }

 private:
  Command best_;
  Random& random_;
  int worth_ = 0;
  std::uint32_t equals_ = 0;
};

}  // namespace snakeladder
