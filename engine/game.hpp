#pragma once

#include <span>
#include <vector>

#include "engine/ferret.hpp"
#include "engine/score.hpp"
#include "engine/snake.hpp"

namespace snakeladder {

// One seat's snake and all that the rules remember about it.
struct Player {
  Snake snake;
  Command command;
  Algorithm algorithm = Algorithm::left_wall;
  bool owes_segment = false;
  Score score{};
  MovePlan plan{};  // only during a tick
};

// Where a snake died on the board, and the other snakes that were in that cell or entered it.
struct Crash {
  Cell cell = 0;
  SeatSet others = 0;
};

// A match in play. After construction nothing allocates.
class Game {
 public:
  // Sets up a new match. Throws std::invalid_argument if the board is too small.
  static Game start(const Rules& rules, Seat players, std::uint64_t seed);
  // Goes on from a position, whose size replaces the one in the rules.
  Game(const Rules& rules, const Position& position, Random random);

  // Takes one order for each seat. Those of dead seats are ignored.
  void tick(std::span<const Order> orders);

  bool over() const {
    const bool decided = play_to_last_ ? alive_ == 0 : (alive_ & (alive_ - 1)) == 0;
    return decided || ticks_ >= max_ticks_;
  }

  int ticks() const { return ticks_; }
  Seat seats() const { return players_.size(); }
  SeatSet alive() const { return alive_; }
  const Player& player(Seat seat) const { return players_[seat]; }
  std::vector<Score> scores() const;
  // Only a snake that has died on the board has a crash. One that forfeited has none.
  const Crash& crash(Seat seat) const { return crashes_[seat]; }

  const Geometry& geometry() const { return geometry_; }
  const Bitboard& occupied() const { return occupied_; }
  const Bitboard& apples() const { return apples_; }
  const Ferret& ferret() const { return ferret_; }
  // The apples that chance added in the last tick.
  std::span<const Cell> new_apples() const { return new_apples_; }

  // Checks that the bitboards agree with the bodies. It is slow, and meant for tests.
  bool consistent() const;

 private:
  // A take is a cell that a seat enters in this tick.
  struct Take {
    Cell cell;
    Seat seat;
  };
  struct Fate {
    Death death = Death::none;
    std::optional<std::uint8_t> killer;
  };

  template <typename Visit>
  void for_each_entered(const Player& player, Visit visit) const {
    Cell cell = player.snake.head();
    for (int left = player.plan.steps; left > 1; --left) {
      cell = geometry_.step(cell, player.command.direction);
      visit(cell);
    }
    visit(player.plan.end);
  }

  // These are in tick.cpp.
  bool move_apart(std::span<const Order> orders);
  bool reserve_plan(Seat seat, const Order& order);
  void follow_plans(SeatSet planners);
  void move_together(std::span<const Order> orders);
  void make_plan(Player& player, const Order& order);
  void shed(Player& player);
  void advance(Player& player, Seat seat);
  void lift(const Player& player);
  void drop_apples(const Player& player);

  // These are in waves.cpp.
  SeatSet meet_in_waves(SeatSet movers);
  Fate enter_cells(Seat seat, int wave, std::size_t earlier_takes);
  static SeatSet takers_of(Cell cell, std::span<const Take> takes);
  Seat holder_of(Cell cell) const;

  // These are in apples.cpp.
  void lay_apples();
  std::optional<Cell> random_free_cell();

  Geometry geometry_;
  int wanted_apples_;
  int max_ticks_;
  bool play_to_last_;
  Random random_;
  std::vector<Player> players_;
  Bitboard occupied_;
  Bitboard apples_;
  Ferret ferret_;
  SeatSet alive_ = 0;
  int ticks_ = 0;
  int apple_count_ = 0;
  std::vector<Cell> new_apples_;
  Bitboard taken_;  // empty between ticks
  std::vector<Take> takes_;
  std::vector<Crash> crashes_;
};

}  // namespace snakeladder
