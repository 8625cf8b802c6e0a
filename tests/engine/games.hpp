// Seeded games that are crowded enough to sprint, cross and collide often.
#pragma once

#include "engine/bots/senses.hpp"

namespace snakeladder {

struct WildGame {
  explicit WildGame(std::uint64_t game_seed) : seed(game_seed), random(~game_seed) {
    const bool wide = seed % 16 == 0;
    rules.width = wide ? 60 + roll(80) : 3 + roll(14);
    rules.height = rules.width < 5 ? 5 + roll(10) : 3 + roll(10);
    rules.start_length = 3 + roll(std::min(6, std::max(rules.width, rules.height) - 4));
    rules.apples = roll(rules.width * rules.height / (seed % 5 == 0 ? 1 : 4));
    rules.max_ticks = 150;
    rules.play_out = true;
    players = 1 + roll(std::min(start_capacity(rules), wide ? 64 : 6));
  }

  int roll(int bound) { return static_cast<int>(random.below(bound)); }

  Game start() const { return Game::start(rules, players, seed); }

  std::vector<Order> orders(const Game& game) {
    std::vector<Order> result(players);
    for (SeatSet rest = game.alive(); rest != 0;) {
      const Seat seat = pop_seat(rest);
      const Player& player = game.player(seat);
      Order& order = result[seat];
      for (int tries = roll(12); tries >= 0; --tries) {
        order.command = command_after(player.command, "rdlurdluRDLU."[roll(13)]);
        if (prospect_of(game, seat, order.command, player.owes_segment).footing !=
            Footing::deadly) {
          break;
        }
      }
      order.algorithm = roll(4) == 0 ? Algorithm::forgetful : Algorithm::left_wall;
      order.forfeit = roll(400) == 0 ? static_cast<Death>(4 + roll(5)) : Death::none;
    }
    return result;
  }

  std::uint64_t seed;
  Random random;
  Rules rules;
  Seat players;
};

inline std::vector<Cell> cells_of(const Bitboard& board) {
  std::vector<Cell> cells;
  board.for_each([&](Cell cell) { cells.push_back(cell); });
  return cells;
}

}  // namespace snakeladder
