#pragma once

#include "engine/game.hpp"

namespace snakeladder {

// The part of a game that a frame shows. A built-in bot is handed this and not the runner's game,
// since a copy of that would foresee the apples.
class GameView {
 public:
  // The game must outlive the view.
  GameView(const Game& game) : game_(&game) {}

  const Geometry& geometry() const { return game_->geometry(); }
  const Bitboard& occupied() const { return game_->occupied(); }
  const Bitboard& apples() const { return game_->apples(); }
  // A bot is told this as its max_ticks when its match begins.
  int ticks_left() const { return game_->rules().max_ticks - game_->ticks(); }
  SeatSet alive() const { return game_->alive(); }
  const Snake& snake(Seat seat) const { return game_->player(seat).snake; }
  Axes axes_at(Cell cell) const { return game_->axes_at(cell); }
  bool holds(Seat seat, Cell cell) const { return game_->holds(seat, cell); }
  // A frame shows no sprint debt, so the caller says whether the snake owes a segment.
  MovePlan plan(Seat seat, Command command, bool owes_segment) const {
    return game_->plan(seat, command, owes_segment);
  }

  // Gives what parse_board reads in this living seat's frame. Its own snake comes first, and the
  // others follow in the reading order of their heads.
  Position position_for(Seat viewer) const {
    Position position{geometry(), {snake(viewer).body()}, {}};
    for (SeatSet rest = alive() & ~seat_bit(viewer); rest != 0;) {
      position.snakes.push_back(snake(pop_seat(rest)).body());
    }
    std::ranges::sort(position.snakes.begin() + 1, position.snakes.end(), {},
                      [](const Body& body) { return body.front().cell(); });
    apples().for_each([&](Cell apple) { position.apples.push_back(apple); });
    return position;
  }

 private:
  const Game* game_;
};

}  // namespace snakeladder
