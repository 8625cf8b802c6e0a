#pragma once

#include <memory>
#include <vector>

#include "engine/game.hpp"

namespace snakeladder {

// What a cell of a view holds. Trained policies depend on these numbers.
enum class Sight : std::uint8_t { empty, apple, body, head, own_body, own_head, own_neck };

// The side of a view that shows all of the largest board.
constexpr int largest_view = max_side + 1;

// A game's board as a byte for each cell, from which views are cut. A view is a square of Sights,
// with one snake's head in its middle.
//
// Each row goes on past the board's edge with its own start, so a row of a view is one run of bytes
// even where it wraps round. A tick repaints only the cells that changed.
class Canvas {
 public:
  // The side of a view must be odd.
  Canvas(const Game& game, int view);

  static std::size_t bytes_for(const Rules& rules, int view);

  // Shows any game that has the first one's size and seats.
  void repaint(const Game& game);
  // Catches up with the game, which has played exactly one tick since the last call.
  void update(const Game& game);

  // Writes the views of `count` seats, from `first` on, one after another. A dead seat's is all
  // empty.
  void write_views(const Game& game, Seat first, Seat count, std::uint8_t* out) const;

 private:
  // A mark has one of the first four Sights in its two low bits, and a snake's seat above them. It
  // is an enum because the compiler must assume that a write of a plain byte changes anything.
  enum Mark : std::uint8_t {};

  // A cell's offset, and that of its repeat past the edge. Without a repeat, both are the same.
  struct Spot {
    std::uint32_t first, again;
  };

  // A snake as it was last painted.
  struct Painted {
    std::uint32_t tail, head;  // the numbers of those segments
    Spot head_spot;
  };

  static Mark mark_of(Sight sight, Seat owner = 0);
  Spot spot_of(const Geometry& geometry, Cell cell) const;
  void paint(Spot spot, Mark mark);
  void paint_apple(const Game& game, Cell cell);
  void vacate(const Game& game, Cell cell);
  void update_snake(const Game& game, Seat seat);
  void paint_remains(const Game& game, Seat seat);
  void repeat_rows();
  void paint_from(const Game& game, Seat seat, std::uint32_t first);
  template <typename Side>
  void cut_views(const Game& game, Seat first, Seat count, Side side, std::uint8_t* out) const;

  int view_;
  int width_;
  int pitch_;  // the bytes from one row to the next
  int reach_;  // how far a view reaches to the left of the head, less any whole boards
  std::vector<Mark> cells_;
  // The offsets of a view's rows are in here one after another, from the y of its head on.
  // Copies share it, so that it stays in the nearest cache.
  std::shared_ptr<const std::uint32_t[]> rows_;
  SmallVector<Painted, 4> painted_;
  SeatSet alive_ = 0;
};

}  // namespace snakeladder
