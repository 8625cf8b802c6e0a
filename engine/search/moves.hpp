#pragma once

#include "engine/bots/senses.hpp"

namespace snakeladder {

// The commands that a search tries for one snake. There is always at least one.
struct Moves {
  static constexpr int most = 6;

  std::array<Command, most> commands{};
  int count = 0;
};

// Leaves out the moves that run into a body, unless all do. Without `with_sprints`, a sprint is
// tried only where no walk is left.
inline Moves sensible_moves(const Game& game, Seat seat, bool with_sprints) {
  const Player& player = game.player(seat);
  Moves moves;
  const auto add_all = [&](bool sprint) {
    for (const Direction way : ways_on(player.snake.heading())) {
      if (prospect_of(game, seat, {way, sprint}, player.owes_segment).footing != Footing::deadly) {
        moves.commands[moves.count++] = {way, sprint};
      }
    }
  };
  add_all(false);
  if ((with_sprints || moves.count == 0) && player.snake.length() > Snake::longest_without_sprint) {
    add_all(true);
  }
  if (moves.count == 0) {
    moves.commands[moves.count++] = {player.snake.heading(), false};
  }
  return moves;
}

// Guesses the move of a snake that is in no fight: it walks towards an apple.
inline Command likely_move(const Game& game, Seat seat) {
  const Moves moves = sensible_moves(game, seat, false);
  const Cell head = game.player(seat).snake.head();
  return *std::ranges::min_element(
      moves.commands.begin(), moves.commands.begin() + moves.count, {}, [&](Command command) {
        return distance_to_apple(game, game.geometry().step(head, command.direction));
      });
}

}  // namespace snakeladder
