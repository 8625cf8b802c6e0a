#pragma once

#include "engine/axes_board.hpp"
#include "engine/bitboard.hpp"
#include "engine/position.hpp"
#include "engine/ring.hpp"

namespace snakeladder {

// What a snake would do in one tick if it were alone. It keeps one direction for the whole tick,
// so the cells that it enters are the first `steps` in a line from its head.
struct MovePlan {
  Cell end = 0;              // the last cell entered
  int steps = 0;             // without the step that is fatal
  int first_move_steps = 0;  // set only if a second move begins
  int shed = 0;              // segments that leave the tail
  int apples = 0;
  int crossings = 0;
  bool sprints = false;
  bool fatal = false;  // it ends in the snake's own body
};

// One snake's body. Segments are numbered from the tail up, and keep their number for good. The
// AxesBoard that its functions take is the one that all snakes of its game share.
class Snake {
 public:
  static constexpr int longest_without_sprint = 5;

  // Lays the body on the board. A snake that is dead from the start has an empty one.
  Snake(Seat seat, const Body& body, AxesBoard& board);

  int length() const { return static_cast<int>(head_ - tail_) + 1; }
  Cell head() const { return head_cell_; }
  Cell tail() const { return laid(tail_).cell(); }
  Direction heading() const { return heading_; }
  Body body() const;

  std::uint32_t head_number() const { return head_; }
  std::uint32_t tail_number() const { return tail_; }
  // The segments that the tail left in the last tick can still be read.
  Segment segment(std::uint32_t number) const {
    return number == head_ ? Segment(head_cell_, heading_) : laid(number);
  }

  // The head uses no axis of its cell until it moves on.
  bool holds(Cell cell, const AxesBoard& board) const {
    return board.at(cell, seat_mark_) != 0 || cell == head_cell_;
  }

  // Every second tick of sprinting costs a segment. `owes` says that the next one does.
  MovePlan plan(Command command, bool owes, const Geometry& geometry, const Bitboard& apples,
                const AxesBoard& board) const {
    MovePlan plan;
    plan.sprints = command.sprint && length() > longest_without_sprint;
    plan.shed = plan.sprints && owes ? 1 : 0;
    plan.end = head();
    move(plan, command.direction, geometry, apples, board);
    if (plan.sprints && !plan.fatal) {
      plan.first_move_steps = plan.steps;
      move(plan, command.direction, geometry, apples, board);
    }
    return plan;
  }

  // Call this before a tick in which the snake grows or takes several steps. The ring must hold the
  // old body and the new segments at once.
  void make_room(int steps) { segments_.make_room(tail_, head_, steps + 1); }

  void shed_tail(Bitboard& occupied, AxesBoard& board) {
    const Cell cell = tail();
    const AxesBoard::Mark mark = segments_[tail_++] & 0xffU;
    if (board.remove(cell, mark)) {
      occupied.clear(cell);
    }
  }

  void push_head(Cell cell, Direction direction, AxesBoard& board) {
    const AxesBoard::Mark mark = seat_mark_ | axis(direction) | axis(heading_);
    board.add(head_cell_, mark);
    segments_[head_++] = Segment(head_cell_, heading_).packed() << 8U | mark;
    head_cell_ = cell;
    heading_ = direction;
  }

  // Lays the body on another board, and says whether it is a chain that keeps the rules.
  bool retrace(const Geometry& geometry, AxesBoard& board) const;

 private:
  // A laid segment is one that the head has left. The ring has its mark in the lowest byte.
  Segment laid(std::uint32_t number) const { return Segment::unpacked(segments_[number] >> 8U); }
  Axes axes_of(std::uint32_t number) const { return segments_[number] & both_axes; }

  Axes axes_after_shedding(Cell cell, Axes held, int shed) const;

  // Adds one move to the plan. A move is one step, and more where the head passes over its own
  // body.
  void move(MovePlan& plan, Direction direction, const Geometry& geometry, const Bitboard& apples,
            const AxesBoard& board) const {
    for (;;) {
      const Cell neck = plan.end;
      const Cell cell = geometry.step(neck, direction);
      ++(apples.test(cell) ? plan.apples : plan.shed);
      const Axes held_before = board.at(cell, seat_mark_);
      const Axes held = held_before != 0 ? axes_after_shedding(cell, held_before, plan.shed) : 0;
      // Coming round the torus to the old head meets it along the way that it was left.
      if ((held & axis(direction)) != 0 || cell == head()) {
        plan.fatal = true;
        return;
      }
      plan.end = cell;
      ++plan.steps;
      if (held != 0) {
        ++plan.crossings;
      } else if (plan.crossings == 0 || neck != segment(tail_ + plan.shed).cell()) {
        return;
      }
    }
  }

  AxesBoard::Mark seat_mark_;
  Cell head_cell_ = 0;
  Direction heading_ = Direction::right;
  std::uint32_t head_ = 0;
  std::uint32_t tail_ = 0;
  Ring segments_;
};

}  // namespace snakeladder
