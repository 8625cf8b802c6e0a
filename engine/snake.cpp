#include "engine/snake.hpp"

namespace snakeladder {

// The ring of segments cannot overflow: a snake holds a cell at most twice, and in one tick it
// enters less than a lap of the torus.
Snake::Snake(const Geometry& geometry, const Body& body)
    : segments_(2 * geometry.area() + geometry.longest_side()),
      axes_(geometry),
      head_cell_(body.back().cell()),
      heading_(body.back().entered()) {
  for (auto next = body.rbegin() + 1; next != body.rend(); ++next) {
    push_head(next->cell(), next->entered());
  }
}

Body Snake::body() const {
  Body body;
  body.reserve(length());
  for (int back = 0; back < length(); ++back) {
    body.push_back(segment(head_ - back));
  }
  return body;
}

Axes Snake::axes_after_shedding(Cell cell, int shed) const {
  Axes held = axes_.at(cell);
  for (std::uint32_t number = tail_; number != tail_ + shed; ++number) {
    if (segments_[number].cell == cell) {
      held &= ~Axes{segments_[number].axes};
    }
  }
  return held;
}

bool Snake::axes_match_body(const Geometry& geometry) const {
  AxesBoard expected(geometry);
  for (std::uint32_t number = tail_; number != head_; ++number) {
    const auto [cell, entered, axes] = segments_[number];
    const Segment next = segment(number + 1);
    if (axes != (axis(entered) | axis(next.entered())) || (expected.at(cell) & axes) != 0 ||
        geometry.step(cell, next.entered()) != next.cell()) {
      return false;
    }
    expected.add(cell, axes);
  }
  return expected.at(head()) == 0 && expected == axes_;
}

}  // namespace snakeladder
