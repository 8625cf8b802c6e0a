#pragma once

#include <fmt/format.h>

#include "runner/base/table.hpp"
#include "runner/stored/settings.hpp"

namespace snakeladder {

// Prints a row for each living snake and tick of stored matches. A row has what stood on the board
// when its tick began, and the move that the snake then made.
class TickPrinter {
 public:
  // It prints the ticks whose numbers are multiples of `every`.
  TickPrinter(const Database& database, OutputFormat format, int every);

  // Throws std::invalid_argument if the replay is damaged.
  void print(const MatchRecord& match, SeatSet seats, std::span<const Entrant> entrants);
  void finish();

 private:
  // What a snake's row says of the time before its move.
  struct Sight {
    int x = 0;
    int y = 0;
    int length = 0;
    int kills = 0;
    int ferret_visits = 0;
    int ferret_x = 0;
    int ferret_y = 0;
  };
  // A seat's texts, as the format writes them.
  struct Texts {
    std::string bot;
    std::string version;
  };

  static Sight sight_of(const Game& game, Seat seat);
  std::string written(const std::string& text) const;
  void add_row(const MatchRecord& match, int tick, Seat seat, const Texts& texts,
               const Sight& sight, char move);
  void flush();

  TournamentSettings settings_;
  OutputFormat format_;
  int every_;
  bool quotes_moves_;
  // It writes the header of a CSV, and the whole of a table for people. The rows of CSV and JSON
  // are written here, since a Row for each would take most of the time.
  TablePrinter table_;
  fmt::memory_buffer rows_;
  bool any_row_ = false;
};

}  // namespace snakeladder
