#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "engine/game.hpp"

namespace snakeladder {

// A replay is a format byte and then two-bit symbols, low bits first, for each living seat of
// each tick. docs/database.md describes them. With the rules, the number of players and the seed
// they give the whole match.
class ReplayWriter {
 public:
  ReplayWriter();

  // Call before the game plays these orders.
  void record(const Game& game, std::span<const Order> orders) {
    for (SeatSet rest = game.alive(); rest != 0;) {
      const Seat seat = pop_seat(rest);
      const Player& player = game.player(seat);
      const Order& order = orders[seat];
      if (order.forfeit != Death::none || order.command.sprint != player.command.sprint ||
          order.algorithm != player.algorithm) [[unlikely]] {
        record_unusual(player, order);
      }
      if (order.forfeit == Death::none) {
        put((index(order.command.direction) - index(player.command.direction)) & 3U);
      }
    }
  }

  std::string finish() &&;

 private:
  void put(unsigned symbol) {
    pending_ |= std::uint64_t{symbol} << pending_bits_;
    pending_bits_ += 2;
    if (pending_bits_ == 64) {
      flush();
    }
  }

  void record_unusual(const Player& player, const Order& order);
  void flush();

  std::string bytes_;
  std::uint64_t pending_ = 0;
  unsigned pending_bits_ = 0;
};

// Plays a replay, which must outlive it. A damaged one throws std::invalid_argument.
class Playback {
 public:
  Playback(const Rules& rules, Seat players, std::uint64_t seed, std::string_view replay);

  // Plays the next tick. Returns false instead once the match is over.
  bool advance();

  const Game& game() const { return game_; }
  Game release() && { return std::move(game_); }
  // Gives the orders of the last tick that was played.
  std::span<const Order> orders() const { return orders_; }

 private:
  unsigned take();
  Order read_order(const Player& player);

  Game game_;
  std::vector<Order> orders_;
  std::string_view symbols_;
  std::size_t taken_ = 0;
};

}  // namespace snakeladder
