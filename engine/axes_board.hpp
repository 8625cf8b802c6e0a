#pragma once

#include <vector>

#include "engine/geometry.hpp"

namespace snakeladder {

// Records the axes that are in use in each cell. Each cell takes a whole byte, because the axes
// change twice in every move, and packing them would add a tenth to a tick.
class AxesBoard {
 public:
  explicit AxesBoard(const Geometry& geometry) : cells_(geometry.cell_limit()) {}

  Axes at(Cell cell) const { return cells_[cell]; }
  void add(Cell cell, Axes axes) { cells_[cell] = static_cast<Byte>(cells_[cell] | axes); }
  // The axes must be in use. Returns those that are left.
  Axes remove(Cell cell, Axes axes) {
    return cells_[cell] = static_cast<Byte>(cells_[cell] ^ axes);
  }

  bool operator==(const AxesBoard&) const = default;

 private:
  // This is an enum because the compiler must assume that a write of a plain byte changes anything.
  enum Byte : std::uint8_t {};

  std::vector<Byte> cells_;
};

}  // namespace snakeladder
