#include "engine/snake.hpp"

namespace snakeladder {

Snake::Snake(Seat seat, const Body& body, AxesBoard& board) : seat_mark_(AxesBoard::mark_of(seat)) {
  if (body.empty()) {
    return;
  }
  head_cell_ = body.back().cell();
  heading_ = body.back().entered();
  make_room(static_cast<int>(body.size()) - 1);
  for (auto next = body.rbegin() + 1; next != body.rend(); ++next) {
    push_head(next->cell(), next->entered(), board);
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

Axes Snake::axes_after_shedding(Cell cell, Axes held, int shed) const {
  for (std::uint32_t number = tail_; number != tail_ + shed; ++number) {
    if (laid(number).cell() == cell) {
      held &= ~axes_of(number);
    }
  }
  return held;
}

bool Snake::retrace(const Geometry& geometry, AxesBoard& board) const {
  for (std::uint32_t number = tail_; number != head_; ++number) {
    const Segment here = segment(number);
    const Segment next = segment(number + 1);
    const Axes axes = axis(here.entered()) | axis(next.entered());
    if (axes != axes_of(number) || (board.at(here.cell()) & axes) != 0 ||
        geometry.step(here.cell(), next.entered()) != next.cell()) {
      return false;
    }
    board.add(here.cell(), seat_mark_ | axes);
  }
  return board.at(head()) == 0;
}

}  // namespace snakeladder
