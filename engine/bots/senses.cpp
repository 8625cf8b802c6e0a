#include "engine/bots/senses.hpp"

#include <limits>

namespace snakeladder {
namespace {

Footing footing_at(GameView game, Seat seat, Cell cell) {
  if (!game.occupied().test(cell) || game.holds(seat, cell)) {
    return Footing::clear;
  }
  for (SeatSet rest = game.alive(); rest != 0;) {
    const Snake& other = game.snake(pop_seat(rest));
    if (other.tail() == cell) {
      const bool straight = other.segment(other.tail_number()).entered() ==
                            other.segment(other.tail_number() + 1).entered();
      const bool crossed = straight && game.axes_at(cell) == both_axes;
      return crossed ? Footing::deadly : Footing::on_a_tail;
    }
  }
  return Footing::deadly;
}

}  // namespace

Prospect prospect_of(GameView game, Seat seat, Command command, bool owes_segment) {
  const Snake& snake = game.snake(seat);
  Prospect prospect{command, game.plan(seat, command, owes_segment)};
  if (prospect.plan.fatal) {
    prospect.footing = Footing::deadly;
  }
  Cell cell = snake.head();
  for (int step = 0; step < prospect.plan.steps; ++step) {
    cell = game.geometry().step(cell, command.direction);
    prospect.footing = std::max(prospect.footing, footing_at(game, seat, cell));
  }
  return prospect;
}

int distance_to_apple(GameView game, Cell from) {
  constexpr int none = std::numeric_limits<int>::max();
  int nearest = none;
  const Geometry& geometry = game.geometry();
  const int height = geometry.height();
  const std::size_t words = geometry.words_per_row();
  const auto look_in_row = [&](int y) {
    for (std::size_t at = y * words; at < (y + 1) * words; ++at) {
      for (Word rest = game.apples().words()[at]; rest != 0; rest &= rest - 1) {
        const auto apple = static_cast<Cell>(at * 64 + std::countr_zero(rest));
        nearest = std::min(nearest, geometry.distance(from, apple));
      }
    }
  };
  // The rows are taken outwards, until they are further away than the nearest apple so far.
  const int y = geometry.y(from);
  look_in_row(y);
  for (int rows = 1; rows <= height / 2 && rows < nearest; ++rows) {
    look_in_row(y + rows - (y + rows >= height ? height : 0));
    look_in_row(y - rows + (y < rows ? height : 0));
  }
  return nearest == none ? 0 : nearest;
}

bool is_contested(GameView game, Seat seat, Cell cell) {
  for (SeatSet rest = game.alive() & ~seat_bit(seat); rest != 0;) {
    if (game.geometry().distance(game.snake(pop_seat(rest)).head(), cell) == 1) {
      return true;
    }
  }
  return false;
}

}  // namespace snakeladder
