#pragma once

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
  Cell head() const { return segments_[head_].cell(); }
  Cell tail() const { return segments_[tail_].cell(); }
  Direction heading() const { return segments_[head_].entered(); }
  Body body() const;

  std::uint32_t head_number() const { return head_; }
  std::uint32_t tail_number() const { return tail_; }
  // Those of the last tick's start stay readable, although the tail has left them.
  Segment segment(std::uint32_t number) const { return segments_[number]; }

  Axes axes_at(Cell cell) const { return axes_.at(cell); }
  bool holds(Cell cell) const { return axes_.at(cell) != 0; }

  // `owes`: an earlier tick of sprinting is unpaid, so this one would cost a segment.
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
    const Cell cell = tail();
    axes_.remove(cell, segment_axes(tail_++));
    if (!holds(cell)) {
      occupied.clear(cell);
    }
  }

  void push_head(Cell cell, Direction direction) {
    axes_.add(head(), axis(direction));
    axes_.add(cell, axis(direction));
    segments_[++head_] = Segment(cell, direction);
  }

  bool axes_match_body(const Geometry& geometry) const;

 private:
  // For any segment but the head, whose way out is not known yet.
  Axes segment_axes(std::uint32_t number) const {
    return axis(segments_[number].entered()) | axis(segments_[number + 1].entered());
  }

  Axes axes_after_shedding(Cell cell, int shed) const;

  void move(MovePlan& plan, Direction direction, const Geometry& geometry,
            const Bitboard& apples) const {
    for (;;) {
      const Cell neck = plan.end;
      const Cell cell = geometry.step(neck, direction);
      ++(apples.test(cell) ? plan.apples : plan.shed);
      const Axes held = holds(cell) ? axes_after_shedding(cell, plan.shed) : 0;
      // Coming round the torus to the old head meets it along the way that it was left.
      if (held != 0 && ((held & axis(direction)) != 0 || cell == head())) {
        plan.fatal = true;
        return;
      }
      plan.end = cell;
      ++plan.steps;
      if (held != 0) {
        ++plan.crossings;
      } else if (plan.crossings == 0 || neck != segments_[tail_ + plan.shed].cell()) {
        return;
      }
    }
  }

  Ring<Segment> segments_;
  AxesBoard axes_;
  std::uint32_t head_ = 0;
  std::uint32_t tail_ = 0;
};

}  // namespace snakeladder
