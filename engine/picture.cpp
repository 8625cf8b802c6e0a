#include "engine/picture.hpp"

namespace snakeladder {

Picture::Picture(const Game& game)
    : glyphs_(game.geometry().cell_limit(), Glyph::empty),
      drawn_(game.seats()),
      alive_(game.alive()) {
  // At worst a cell loses two segments and gains an apple, and every snake jumps a whole lap.
  painted_.reserve(3 * std::size_t(game.geometry().area()) +
                   game.seats() * (game.geometry().longest_side() + 2));
  game.apples().for_each([&](Cell cell) { paint(cell, Glyph::apple); });
  for (SeatSet rest = alive_; rest != 0;) {
    const Seat seat = pop_seat(rest);
    const Snake& snake = game.player(seat).snake;
    paint_from(game, snake, snake.tail_number());
    drawn_[seat] = {snake.tail_number(), snake.head_number()};
  }
}

void Picture::update(const Game& game) {
  painted_.clear();
  // The cells that snakes have left are painted first, since another snake may have entered them.
  while (alive_ != 0) {
    paint_vacated(game, pop_seat(alive_));
  }
  alive_ = game.alive();
  for (SeatSet rest = alive_; rest != 0;) {
    const Seat seat = pop_seat(rest);
    const Snake& snake = game.player(seat).snake;
    paint_from(game, snake, std::max(drawn_[seat].head - 1, snake.tail_number()));
    drawn_[seat] = {snake.tail_number(), snake.head_number()};
  }
  for (const Cell cell : game.new_apples()) {
    paint(cell, Glyph::apple);
  }
}

void Picture::paint(Cell cell, Glyph glyph) {
  glyphs_[cell] = glyph;
  painted_.push_back(cell);
}

void Picture::paint_vacated(const Game& game, Seat seat) {
  const Snake& snake = game.player(seat).snake;
  const bool alive = game.is_alive(seat);
  const std::uint32_t end = alive ? snake.tail_number() : drawn_[seat].head + 1;
  for (std::uint32_t number = drawn_[seat].tail; number != end; ++number) {
    const Cell cell = snake.segment(number).cell();
    if (alive && game.holds(seat, cell)) {
      // Half of a crossing is left. Anything else here is new, and is painted later.
      const bool horizontal = game.axes_at(cell) == axis(Direction::right);
      paint(cell, horizontal ? Glyph::horizontal : Glyph::vertical);
    } else {
      paint(cell, game.apples().test(cell) ? Glyph::apple : Glyph::empty);
    }
  }
}

void Picture::paint_from(const Game& game, const Snake& snake, std::uint32_t first) {
  for (std::uint32_t number = first; number != snake.head_number(); ++number) {
    const Segment segment = snake.segment(number);
    const Direction out = snake.segment(number + 1).entered();
    const bool crossing = segment.entered() == out && game.axes_at(segment.cell()) == both_axes;
    const Sides connected = crossing ? all_sides : side(opposite(segment.entered())) | side(out);
    paint(segment.cell(), pipe_glyph(connected, number + 1 == snake.head_number()));
  }
  paint(snake.head(), Glyph::head);
}

}  // namespace snakeladder
