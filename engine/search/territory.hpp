#pragma once

#include <limits>
#include <vector>

#include "engine/game.hpp"

namespace snakeladder {

// The cells that one snake reaches before any other.
struct Territory {
  static constexpr int never = std::numeric_limits<int>::max();

  int cells = 0;
  int apples = 0;
  int nearest_apple = never;  // It is in steps.
  int soonest_exit = never;   // In so many ticks, a segment at its border moves away.
  bool passes_horizon = false;
};

// Shares out the board by one breadth-first search from all the heads. A snake may cross its own
// body, and may enter any segment that will have left by then.
class Surveyor {
 public:
  explicit Surveyor(const Geometry& geometry) : marks_(geometry.cell_limit()) {}

  // Gives the living seats' territories. A cell that two reach at once goes to the longer snake.
  std::span<const Territory> survey(const Game& game, int horizon) {
    begin(game);
    std::size_t next = 0;
    for (int steps = 1; steps <= horizon; ++steps) {
      for (const std::size_t end = reached_.size(); next < end; ++next) {
        for (const Direction way : all_directions) {
          walk(game, reached_[next], way, steps);
        }
      }
    }
    for (; next < reached_.size(); ++next) {
      territories_[reached_[next].seat].passes_horizon = true;
    }
    return territories_;
  }

 private:
  struct Reached {
    Cell cell;
    std::uint32_t seat;
  };
  // A mark holds only in the survey whose number it has, so nothing needs clearing between them.
  struct Mark {
    std::uint32_t survey = 0;
    int leaves_in = 0;  // The cell's segment goes in this many ticks. Or it is `shared_out`.
  };
  static constexpr int shared_out = -1;
  // The rest of a longer body is taken to stay for good, which bounds a survey's time.
  static constexpr int longest_wait = 256;

  void begin(const Game& game) {
    ++survey_;
    reached_.clear();
    for (SeatSet rest = game.alive(); rest != 0;) {
      const Seat seat = pop_seat(rest);
      const Snake& snake = game.player(seat).snake;
      for (int from_tail = 0; from_tail < std::min(snake.length(), longest_wait); ++from_tail) {
        marks_[snake.segment(snake.tail_number() + from_tail).cell()] = {survey_, from_tail + 1};
      }
      territories_[seat] = {};
      reached_.push_back({snake.head(), static_cast<std::uint32_t>(seat)});
    }
    // Of equally long snakes the highest seat goes first. So the bot, in seat 0, never relies on
    // a cell that an equal rival reaches as soon.
    std::ranges::sort(reached_, std::greater(), [&](const Reached& head) {
      return std::pair(game.player(head.seat).snake.length(), head.seat);
    });
  }

  // Makes one move from a cell, which is several steps if it crosses the snake's own body.
  void walk(const Game& game, Reached from, Direction way, int steps) {
    Territory& territory = territories_[from.seat];
    for (Cell cell = game.geometry().step(from.cell, way); cell != from.cell;
         cell = game.geometry().step(cell, way)) {
      Mark& mark = marks_[cell];
      const int leaves_in = mark.survey == survey_ ? mark.leaves_in : Territory::never;
      if (leaves_in == shared_out) {
        return;
      }
      if (!game.occupied().test(cell) || leaves_in <= steps) {
        mark = {survey_, shared_out};
        reached_.push_back({cell, from.seat});
        ++territory.cells;
        if (game.apples().test(cell)) {
          ++territory.apples;
          territory.nearest_apple = std::min(territory.nearest_apple, steps);
        }
        return;
      }
      territory.soonest_exit = std::min(territory.soonest_exit, leaves_in);
      if (game.axes_at(cell) != axis(turned(way, 1)) || !game.holds(from.seat, cell)) {
        return;
      }
    }
  }

  std::vector<Mark> marks_;
  std::uint32_t survey_ = 0;
  std::vector<Reached> reached_;  // It is in the order of distance, and serves as the queue.
  std::array<Territory, max_seats> territories_;
};

}  // namespace snakeladder
