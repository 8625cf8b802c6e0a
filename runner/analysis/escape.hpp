#pragma once

#include "runner/analysis/fatal_tick.hpp"

namespace snakeladder {

// An escape is a move from which a snake could have lived until `escape_margin` ticks after its
// death, or until the match ended. Meanwhile each rival moves as it did. Once the changed board
// blocks such a move, or its moves run out, a rival walks the first way that is clear.
constexpr int escape_margin = 20;
// The search for an escape tries this many ticks, of which the fatal one is the last.
constexpr int escape_look_back = 100;

struct Escape {
  int tick = 0;
  Command move;
};

struct EscapeSearch {
  std::optional<Escape> last;
  // These are the earliest and the latest tick in which the search gave up on a move, or 0. All of
  // them lie after that of the escape.
  int first_undecided = 0;
  int last_undecided = 0;
};

// A stretch of a match as it was played.
struct Episode {
  Game start;
  std::vector<std::vector<Order>> orders{};  // for each tick from there
};

// Searches backwards from the seat's death, which the episode must hold. `effort` is the number of
// ticks that it may try out.
EscapeSearch find_escape(const Episode& episode, Seat seat, std::int64_t effort);

// Gives a search for each seat, which is empty unless the snake died on the board. The effort is
// bounded for the whole match. The replay must be sound.
std::vector<EscapeSearch> find_escapes(const TournamentSettings& settings,
                                       const MatchRecord& match);

}  // namespace snakeladder
