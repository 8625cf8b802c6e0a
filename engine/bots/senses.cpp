#include "engine/bots/senses.hpp"

#include <limits>

namespace snakeladder {
namespace {

Footing footing_at(const Game& game, Seat seat, Cell cell) {
  if (!game.occupied().test(cell) || game.player(seat).snake.holds(cell)) {
    return Footing::clear;
  }
  for (SeatSet rest = game.alive(); rest != 0;) {
    const Snake& other = game.player(pop_seat(rest)).snake;
    if (other.tail() == cell) {
      const bool straight = other.segment(other.tail_number()).entered() ==
                            other.segment(other.tail_number() + 1).entered();
      const bool crossed = straight && other.axes_at(cell) == both_axes;
      return crossed ? Footing::deadly : Footing::on_a_tail;
    }
  }
  return Footing::deadly;
}

}  // namespace

Prospect prospect_of(const Game& game, Seat seat, Command command, bool owes_segment) {
  const Snake& snake = game.player(seat).snake;
  Prospect prospect{command, snake.plan(command, owes_segment, game.geometry(), game.apples())};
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

int distance_to_apple(const Game& game, Cell from) {
  constexpr int none = std::numeric_limits<int>::max();
  int nearest = none;
  game.apples().for_each(
      [&](Cell apple) { nearest = std::min(nearest, game.geometry().distance(from, apple)); });
  return nearest == none ? 0 : nearest;
}

bool is_contested(const Game& game, Seat seat, Cell cell) {
  for (SeatSet rest = game.alive() & ~seat_bit(seat); rest != 0;) {
    if (game.geometry().distance(game.player(pop_seat(rest)).snake.head(), cell) == 1) {
      return true;
    }
  }
  return false;
}

}  // namespace snakeladder
