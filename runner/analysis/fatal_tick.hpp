#pragma once

#include "runner/stored/settings.hpp"

namespace snakeladder {

// Says what a snake could have done about its death. A survivor and a forfeit have no kind.
enum class DeathKind : std::uint8_t { none, trapped, contested, blunder };

constexpr std::array<std::string_view, 4> death_kind_names{"", "trapped", "contested", "blunder"};

constexpr std::string_view name(DeathKind kind) {
  return death_kind_names[static_cast<unsigned>(kind)];
}

constexpr bool died_on_the_board(const Score& score) {
  return score.death != Death::none && !is_forfeit(score.death);
}

// Gives the commands that differ in what the snake would do, with the walks first.
std::span<const Command> choices_of(const Snake& snake);

// One snake's death on the board, with the tick in which it happened.
struct FatalTick {
  const Game& before;
  std::span<const Order> orders;
  const Game& after;
  Seat seat;

  DeathKind kind() const;
  // Gives a move that would have lived through this tick, with the rivals moving as they did.
  std::optional<Command> living_move() const;
  // Gives the rivals that took the fatal cell in this tick. It has none if a segment stood there.
  SeatSet takers() const;
};

// Plays a stored match up to its last death on the board, and visits each such death. Throws,
// naming the file and the match, if the replay does not lead to the stored deaths.
void for_each_fatal_tick(const Database& database, const TournamentSettings& settings,
                         const MatchRecord& match,
                         const std::function<void(const FatalTick&)>& visit);

}  // namespace snakeladder
