#include "engine/snake.hpp"

namespace snakeladder {

// A snake holds a cell at most twice, and one tick enters less than a lap of the torus.
Snake::Snake(const Geometry& geometry, const Body& body)
    : segments_(2 * geometry.area() + geometry.longest_side()), axes_(geometry) {
  segments_[0] = body.back();
  axes_.add(body.back().cell(), axis(body.back().entered()));
  for (auto segment = body.rbegin() + 1; segment != body.rend(); ++segment) {
    push_head(segment->cell(), segment->entered());
  }
}

Body Snake::body() const {
  Body body;
  body.reserve(length());
  for (int back = 0; back < length(); ++back) {
    body.push_back(segments_[head_ - back]);
  }
  return body;
}

Axes Snake::axes_after_shedding(Cell cell, int shed) const {
  Axes held = axes_.at(cell);
  for (std::uint32_t number = tail_; number != tail_ + shed; ++number) {
    if (segments_[number].cell() == cell) {
      held &= ~segment_axes(number);
    }
  }
  return held;
}

bool Snake::axes_match_body(const Geometry& geometry) const {
  AxesBoard expected(geometry);
  for (std::uint32_t number = tail_; number != head_; ++number) {
    const Cell cell = segments_[number].cell();
    const Segment next = segments_[number + 1];
    if ((expected.at(cell) & segment_axes(number)) != 0 ||
        geometry.step(cell, next.entered()) != next.cell()) {
      return false;
    }
    expected.add(cell, segment_axes(number));
  }
  const bool head_is_alone = expected.at(head()) == 0;
  expected.add(head(), axis(heading()));
  return head_is_alone && expected == axes_;
}

}  // namespace snakeladder
