#include "runner/python/canvas.hpp"

#include <cstring>

namespace snakeladder {
namespace {

// Views are cut so many cells at a time, which is one instruction's worth on x86-64 and Arm64.
constexpr int run_length = 16;
using CellRun [[gnu::vector_size(run_length)]] = std::uint8_t;

// A view may begin at a row's last cell.
int pitch_for(int width, int view) { return width + view - 1; }

CellRun sights_at(const void* marks, std::uint8_t own_head) {
  CellRun run;
  std::memcpy(&run, marks, sizeof run);
  // The marks of a snake's body and of its head differ only in the lowest bit.
  const auto is_own = reinterpret_cast<CellRun>((run | 1) == own_head);
  constexpr std::uint8_t to_own = static_cast<int>(Sight::own_body) - static_cast<int>(Sight::body);
  return (run & 3) + (is_own & to_own);
}

int wrapped(int position, int side) { return position + (position < 0 ? side : 0); }

std::shared_ptr<const std::uint32_t[]> row_offsets(int height, int pitch, int view) {
  const int count = height + view - 1;
  const auto offsets = std::make_shared<std::uint32_t[]>(count);
  for (int at = 0; at < count; ++at) {
    offsets[at] = wrapped((at - view / 2) % height, height) * pitch;
  }
  return offsets;
}

}  // namespace

Canvas::Canvas(const Game& game, int view)
    : view_(view),
      width_(game.rules().width),
      pitch_(pitch_for(width_, view)),
      reach_(view / 2 % width_),
      cells_(bytes_for(game.rules(), view)),
      rows_(row_offsets(game.rules().height, pitch_, view)),
      painted_(game.seats()) {
  repaint(game);
}

// The last run of a view's row reads past that row, so the board's last row needs room after it.
std::size_t Canvas::bytes_for(const Rules& rules, int view) {
  return pitch_for(rules.width, view) * rules.height + run_length;
}

Canvas::Mark Canvas::mark_of(Sight sight, Seat owner) {
  return static_cast<Mark>(owner << 2U | static_cast<unsigned>(sight));
}

inline Canvas::Spot Canvas::spot_of(const Geometry& geometry, Cell cell) const {
  const int x = geometry.x(cell);
  const std::uint32_t first = geometry.y(cell) * pitch_ + x;
  const int has_repeat = x + width_ < pitch_ ? ~0 : 0;
  return {first, first + (width_ & has_repeat)};
}

inline void Canvas::paint(Spot spot, Mark mark) { cells_[spot.first] = cells_[spot.again] = mark; }

inline void Canvas::paint_apple(const Game& game, Cell cell) {
  paint(spot_of(game.geometry(), cell), mark_of(Sight::apple));
}

// A cell that is still held is a crossing, or another snake has entered it and paints it.
inline void Canvas::vacate(const Game& game, Cell cell) {
  if (!game.occupied().test(cell)) {
    paint(spot_of(game.geometry(), cell), mark_of(Sight::empty));
  }
}

void Canvas::paint_from(const Game& game, Seat seat, std::uint32_t first) {
  const Snake& snake = game.player(seat).snake;
  for (std::uint32_t number = first; number != snake.head_number(); ++number) {
    paint(spot_of(game.geometry(), snake.segment(number).cell()), mark_of(Sight::body, seat));
  }
  painted_[seat] = {snake.tail_number(), snake.head_number(),
                    spot_of(game.geometry(), snake.head())};
  paint(painted_[seat].head_spot, mark_of(Sight::head, seat));
}

// Each cell of a snake that has just died is an apple now, unless another snake has entered it.
void Canvas::paint_remains(const Game& game, Seat seat) {
  for (std::uint32_t number = painted_[seat].tail; number <= painted_[seat].head; ++number) {
    if (const Cell cell = game.player(seat).snake.segment(number).cell();
        game.apples().test(cell)) {
      paint_apple(game, cell);
    }
  }
}

// In a view that is much wider than the board, a cell has more repeats than its Spot names.
inline void Canvas::repeat_rows() {
  if (pitch_ <= 2 * width_) [[likely]] {
    return;
  }
  for (std::size_t row = 0; row + run_length != cells_.size(); row += pitch_) {
    for (int x = 2 * width_; x < pitch_; ++x) {
      cells_[row + x] = cells_[row + x - width_];
    }
  }
}

void Canvas::repaint(const Game& game) {
  std::memset(cells_.data(), 0, cells_.size());
  game.apples().for_each([&](Cell apple) { paint_apple(game, apple); });
  alive_ = game.alive();
  for (SeatSet rest = alive_; rest != 0;) {
    const Seat seat = pop_seat(rest);
    paint_from(game, seat, game.player(seat).snake.tail_number());
  }
  repeat_rows();
}

// It is kept out of update(), whose loop then has registers to spare.
[[gnu::noinline]] void Canvas::update_snake(const Game& game, Seat seat) {
  const Snake& snake = game.player(seat).snake;
  for (std::uint32_t number = painted_[seat].tail; number != snake.tail_number(); ++number) {
    vacate(game, snake.segment(number).cell());
  }
  paint_from(game, seat, std::max(painted_[seat].head, snake.tail_number()));
}

void Canvas::update(const Game& game) {
  for (SeatSet rest = game.alive(); rest != 0;) {
    const Seat seat = pop_seat(rest);
    const Snake& snake = game.player(seat).snake;
    const Painted before = painted_[seat];
    if (snake.tail_number() != before.tail + 1 || snake.head_number() != before.head + 1)
        [[unlikely]] {
      update_snake(game, seat);
      continue;
    }
    // This does the same for a plain step, without loops.
    const Spot head_spot = spot_of(game.geometry(), snake.head());
    vacate(game, snake.segment(before.tail).cell());
    paint(before.head_spot, mark_of(Sight::body, seat));
    paint(head_spot, mark_of(Sight::head, seat));
    painted_[seat] = {before.tail + 1, before.head + 1, head_spot};
  }
  for (SeatSet died = alive_ & ~game.alive(); died != 0;) {
    paint_remains(game, pop_seat(died));
  }
  alive_ = game.alive();
  for (const Cell apple : game.new_apples()) {
    paint_apple(game, apple);
  }
  repeat_rows();
}

// The side is an int, or a constant that stands for one.
template <typename Side>
void Canvas::cut_views(const Game& game, Seat first, Seat count, Side side,
                       std::uint8_t* out) const {
  const std::ptrdiff_t view = side;
  const std::array<std::ptrdiff_t, 4> step_ahead{1, view, -1, -view};
  // A run may spill into the next row, which then overwrites it, but never out of the view.
  const auto put = [&](std::ptrdiff_t at, CellRun sights) {
    if (const std::ptrdiff_t room = view * view - at; room >= run_length) {
      std::memcpy(out + at, &sights, run_length);
    } else {
      std::memcpy(out + at, &sights, room);
    }
  };

  for (Seat seat = first; seat != first + count; ++seat, out += view * view) {
    if (!game.is_alive(seat)) {
      // For so few bytes, this is faster than what the compiler makes of memset.
      for (std::ptrdiff_t at = 0; at < view * view; at += run_length) {
        put(at, CellRun{});
      }
      continue;
    }
    const Geometry& geometry = game.geometry();
    const Snake& snake = game.player(seat).snake;
    const Mark own_head = mark_of(Sight::head, seat);
    const Mark* const left = cells_.data() + wrapped(geometry.x(snake.head()) - reach_, width_);
    const std::uint32_t* const rows = &rows_[geometry.y(snake.head())];
    for (std::ptrdiff_t y = 0; y < view; ++y) {
      for (std::ptrdiff_t x = 0; x < view; x += run_length) {
        put(y * view + x, sights_at(left + rows[y] + x, own_head));
      }
    }
    if (view > 1) {
      const std::ptrdiff_t neck = view * view / 2 - step_ahead[index(snake.heading())];
      out[neck] = static_cast<std::uint8_t>(Sight::own_neck);
    }
  }
}

void Canvas::write_views(const Game& game, Seat first, Seat count, std::uint8_t* out) const {
  // With a constant side, the compiler unrolls the loops.
  switch (view_) {
    case 5: return cut_views(game, first, count, std::integral_constant<int, 5>(), out);
    case 7: return cut_views(game, first, count, std::integral_constant<int, 7>(), out);
    case 9: return cut_views(game, first, count, std::integral_constant<int, 9>(), out);
    case 11: return cut_views(game, first, count, std::integral_constant<int, 11>(), out);
    case 13: return cut_views(game, first, count, std::integral_constant<int, 13>(), out);
    case 15: return cut_views(game, first, count, std::integral_constant<int, 15>(), out);
    default: return cut_views(game, first, count, view_, out);
  }
}

}  // namespace snakeladder
