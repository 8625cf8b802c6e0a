#pragma once

#include <chrono>
#include <cstdio>
#include <string>

#include "engine/game.hpp"

namespace snakeladder {

// Shows a game tick by tick: animated and in colour on a terminal, otherwise as plain frames in
// the protocol's characters, drawn for seat 0.
class BoardView {
 public:
  // Frames go to `stream`, which is stdout or stderr.
  BoardView(std::vector<std::string> names, std::FILE* stream, double ticks_per_second);

  void show(const Game& game);
  // Gives one frame as text. `with_figures` adds a line for each snake below it.
  std::string in_plain(const Game& game, bool with_figures) const;

 private:
  std::string status_of(const Game& game, Seat seat) const;
  std::string in_colour(const Game& game) const;

  std::vector<std::string> names_;
  std::FILE* stream_;
  bool animated_;
  bool has_shown_any_ = false;
  std::chrono::duration<double> pause_;
};

}  // namespace snakeladder
