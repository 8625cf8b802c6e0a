#pragma once

#include <array>
#include <span>
#include <vector>

#include "engine/snake.hpp"
#include "engine/state.hpp"

namespace snakeladder {

// Where a snake died on the board, and the other snakes that were in that cell or entered it.
struct Crash {
  Cell cell = 0;
  SeatSet others = 0;
};

// One seat's snake and all that the rules remember about it.
struct Player {
  Snake snake;
  Command command;
  Algorithm algorithm = Algorithm::left_wall;
  bool owes_segment = false;
  Score score{};
  MovePlan plan{};  // only during a tick
  Crash crash{};
};

// A match in play. It is a value: a copy plays on by itself, and gets the same apples. With up to
// four snakes on the default board, a copy allocates nothing until a snake nears 256 segments.
class Game {
 public:
  // Sets up a new match. Throws std::invalid_argument for a number out of range, or if the board is
  // too small.
  static Game start(const Rules& rules, Seat players, std::uint64_t seed);
  // Starts from a position, whose size replaces the one in the rules.
  Game(const Rules& rules, const Position& position, Random random);
  // Goes on from a state, which must be a possible one.
  Game(const State& state, Random random);

  State state() const;

  // Takes one order for each seat. Those of dead seats are ignored.
  void tick(std::span<const Order> orders);
  // Plays a tick from one character of rdluRDLU.x for each seat, where x is no move. Throws
  // std::invalid_argument for anything else, and leaves the game as it was.
  void step(std::string_view moves) { tick(orders_for(moves)); }
  // Gives the orders that `step` plays, in as many first items as there are seats.
  std::array<Order, max_seats> orders_for(std::string_view moves) const;

  // Says what the seat's snake would do in the next tick if it were alone.
  MovePlan plan(Seat seat, Command command) const {
    return plan(seat, command, players_[seat].owes_segment);
  }
  MovePlan plan(Seat seat, Command command, bool owes_segment) const {
    return players_[seat].snake.plan(command, owes_segment, geometry_, apples_, axes_);
  }

  bool over() const {
    const bool decided = play_to_last_ ? alive_ == 0 : (alive_ & (alive_ - 1)) == 0;
    return decided || ticks_ >= rules_.max_ticks;
  }

  const Rules& rules() const { return rules_; }
  int ticks() const { return ticks_; }
  Seat seats() const { return players_.size(); }
  SeatSet alive() const { return alive_; }
  bool is_alive(Seat seat) const { return (alive_ & seat_bit(seat)) != 0; }
  const Player& player(Seat seat) const { return players_[seat]; }
  std::vector<Score> scores() const;
  // Only a snake that has died on the board has a crash. One that forfeited has none.
  const Crash& crash(Seat seat) const { return players_[seat].crash; }

  const Geometry& geometry() const { return geometry_; }
  const Bitboard& occupied() const { return occupied_; }
  const Bitboard& apples() const { return apples_; }
  // Gives the axes that a body uses in the cell. A head uses none until it moves on.
  Axes axes_at(Cell cell) const { return axes_.at(cell); }
  // The seat must be alive.
  bool holds(Seat seat, Cell cell) const { return players_[seat].snake.holds(cell, axes_); }
  const Ferret& ferret() const { return ferret_; }
  // The apples that chance added in the last tick.
  std::span<const Cell> new_apples() const { return {new_apples_.begin(), new_apples_.size()}; }

  // Overrules rules().apples from now on. With 0, a look ahead counts on no luck.
  void set_apples_wanted(int apples) { wanted_apples_ = apples; }
  void reseed(std::uint64_t seed) { random_ = Random(seed); }
  // Does nothing if the cell is not free.
  void add_apple(Cell cell);
  void set_algorithm(Seat seat, Algorithm algorithm) { players_[seat].algorithm = algorithm; }
  void set_owes_segment(Seat seat, bool owes) { players_[seat].owes_segment = owes; }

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

  Rules rules_;
  Geometry geometry_;
  int wanted_apples_;
  bool play_to_last_;
  Random random_;
  SeatSet alive_ = 0;
  int ticks_;
  int apple_count_ = 0;
  Bitboard occupied_;
  Bitboard apples_;
  Bitboard taken_;  // empty between ticks
  AxesBoard axes_;
  Ferret ferret_;
  SmallVector<Cell, 16> new_apples_;
  SmallVector<Take, 16> takes_;  // empty between ticks
  SmallVector<Player, 4> players_;
};

}  // namespace snakeladder
