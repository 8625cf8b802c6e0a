#pragma once

#include "engine/geometry.hpp"
#include "engine/small_vector.hpp"

namespace snakeladder {

// Records the axes that are in use in each cell, and by which seat. One board serves all snakes,
// since no two share a cell. Each cell takes a whole byte, because the axes change twice in every
// move, and packing them would add a tenth to a tick.
class AxesBoard {
 public:
  explicit AxesBoard(const Geometry& geometry) : cells_(geometry.cell_limit()) {}

  // A mark has a seat above the two bits of some axes. A cell's byte is a mark, or 0 if it is
  // unused.
  using Mark = unsigned;
  static constexpr Mark mark_of(Seat seat) { return static_cast<Mark>(seat << 2U); }

  Axes at(Cell cell) const { return cells_[cell] & both_axes; }
  // Gives only the axes that the seat with this mark uses.
  Axes at(Cell cell, Mark seat) const {
    const Axes rest = cells_[cell] ^ seat;
    return rest <= both_axes ? rest : 0;
  }

  void add(Cell cell, Mark mark) { cells_[cell] = static_cast<Byte>(cells_[cell] | mark); }
  // The mark's axes must be in use. Returns whether the cell is unused now.
  bool remove(Cell cell, Mark mark) {
    if (cells_[cell] == static_cast<Byte>(mark)) [[likely]] {
      clear(cell);
      return true;
    }
    cells_[cell] = static_cast<Byte>(cells_[cell] ^ (mark & both_axes));
    return false;
  }
  void clear(Cell cell) { cells_[cell] = {}; }

 private:
  // This is an enum because the compiler must assume that a write of a plain byte changes anything.
  enum Byte : std::uint8_t {};

  SmallVector<Byte, small_board_cells> cells_;
};

}  // namespace snakeladder
