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

// One snake's body. Segments are numbered from the tail up, and keep their number for good.
class Snake {
 public:
  static constexpr int longest_without_sprint = 5;

  Snake(const Geometry& geometry, const Body& body);

  int length() const { return static_cast<int>(head_ - tail_) + 1; }
  Cell head() const { return head_cell_; }
  Cell tail() const { return segments_[tail_].cell; }
  Direction heading() const { return heading_; }
  Body body() const;

  std::uint32_t head_number() const { return head_; }
  std::uint32_t tail_number() const { return tail_; }
  // The segments that the tail left in the last tick can still be read.
  Segment segment(std::uint32_t number) const {
    return number == head_ ? Segment(head_cell_, heading_)
                           : Segment(segments_[number].cell, segments_[number].entered);
  }

  // Gives the axes that the body uses in a cell. The head uses none until it moves on.
  Axes axes_at(Cell cell) const { return axes_.at(cell); }
  bool holds(Cell cell) const { return axes_.at(cell) != 0 || cell == head_cell_; }

  // Every second tick of sprinting costs a segment. `owes` says that the next one does.
  MovePlan plan(Command command, bool owes, const Geometry& geometry,
                const Bitboard& apples) const {
    MovePlan plan;
    plan.sprints = command.sprint && length() > longest_without_sprint;
    plan.shed = plan.sprints && owes ? 1 : 0;
    plan.end = head();
    move(plan, command.direction, geometry, apples);
    if (plan.sprints && !plan.fatal) {
      plan.first_move_steps = plan.steps;
      move(plan, command.direction, geometry, apples);
    }
    return plan;
  }

  void shed_tail(Bitboard& occupied) {
    const Laid& tail = segments_[tail_++];
    if (axes_.remove(tail.cell, tail.axes) == 0) {
      occupied.clear(tail.cell);
    }
  }

  void push_head(Cell cell, Direction direction) {
    const Axes axes = direction == heading_ ? axis(direction) : both_axes;
    axes_.add(head_cell_, axes);
    segments_[head_++] = {head_cell_, heading_, static_cast<std::uint16_t>(axes)};
    head_cell_ = cell;
    heading_ = direction;
  }

  bool axes_match_body(const Geometry& geometry) const;

 private:
  // A segment that the head has left, so that its shape is known.
  struct Laid {
    Cell cell;
    Direction entered;
    std::uint16_t axes;
  };

  Axes axes_after_shedding(Cell cell, int shed) const;

  // Adds one move to the plan. A move is one step, and more where the head passes over its own
  // body.
  void move(MovePlan& plan, Direction direction, const Geometry& geometry,
            const Bitboard& apples) const {
    for (;;) {
      const Cell neck = plan.end;
      const Cell cell = geometry.step(neck, direction);
      ++(apples.test(cell) ? plan.apples : plan.shed);
      const Axes held = axes_.at(cell) != 0 ? axes_after_shedding(cell, plan.shed) : 0;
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

  Ring<Laid> segments_;
  AxesBoard axes_;
  Cell head_cell_;
  Direction heading_;
  std::uint32_t head_ = 0;
  std::uint32_t tail_ = 0;
};

}  // namespace snakeladder
