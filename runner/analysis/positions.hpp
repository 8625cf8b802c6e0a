#pragma once

#include "runner/stored/settings.hpp"

namespace snakeladder {

// Prints a line of JSON for each move of stored matches, with the board that the bot saw.
class PositionPrinter {
 public:
  explicit PositionPrinter(const Database& database)
      : database_(database), settings_(TournamentSettings::of(database)) {}

  // Prints the moves of these seats. A forfeit is no move, and gets no line.
  void print(const MatchRecord& match, SeatSet seats, std::span<const Entrant> entrants);
  void flush();

 private:
  void print_moves(const MatchRecord& match, SeatSet seats, std::span<const Entrant> entrants);

  const Database& database_;
  TournamentSettings settings_;
  std::string lines_;
};

}  // namespace snakeladder
