#pragma once

#include "runner/stored/settings.hpp"

namespace snakeladder {

// Prints a line of JSON for each move of stored matches, with the board that the bot saw.
class PositionPrinter {
 public:
  // It prints the ticks whose numbers are multiples of `every`.
  PositionPrinter(const Database& database, int every)
      : settings_(TournamentSettings::of(database)), every_(every) {}

  // Prints the moves of these seats. A forfeit is no move, and gets no line. Throws
  // std::invalid_argument if the replay is damaged.
  void print(const MatchRecord& match, SeatSet seats, std::span<const Entrant> entrants);
  void finish() { flush(); }

 private:
  void flush();

  TournamentSettings settings_;
  int every_;
  std::string lines_;
};

}  // namespace snakeladder
