#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdlib>

#include "engine/types.hpp"

namespace snakeladder {

constexpr int min_side = 3;
constexpr int max_side = 512;
// A game keeps a board of up to 64 x 32 cells inside itself. A larger one lies on the heap.
constexpr std::size_t small_board_cells = 2048;

// The torus. Each row is padded to a power of two of at least 64 bits, so a row is whole words
// and x and y are a mask and a shift away.
class Geometry {
 public:
  constexpr Geometry(int width, int height)
      : width_(width),
        height_(height),
        row_shift_(std::countr_zero(std::bit_ceil(static_cast<unsigned>(std::max(width, 64))))) {
    const Cell row = Cell{1} << row_shift_;
    const Cell last_x = cell(width - 1, 0);
    const Cell last_y = cell(0, height - 1);
    strides_ = {{{row - 1, last_x, 1, -last_x},
                 {~(row - 1), last_y, row, -last_y},
                 {row - 1, 0, -Cell{1}, last_x},
                 {~(row - 1), 0, -row, last_y},
                 {0, 0, 0, 0}}};
  }

  constexpr int width() const { return width_; }
  constexpr int height() const { return height_; }
  constexpr int area() const { return width_ * height_; }
  constexpr int longest_side() const { return std::max(width_, height_); }
  // One past the greatest Cell, padding included.
  constexpr Cell cell_limit() const { return cell(0, height_); }
  constexpr std::size_t words_per_row() const { return std::size_t{1} << (row_shift_ - 6); }

  constexpr Cell cell(int x, int y) const { return static_cast<Cell>((y << row_shift_) + x); }
  constexpr int x(Cell cell) const { return static_cast<int>(cell & strides_[0].mask); }
  constexpr int y(Cell cell) const { return static_cast<int>(cell >> row_shift_); }

  // A cell's number counts row by row, without padding. Cells leave the engine in this form.
  constexpr int number(Cell cell) const { return y(cell) * width_ + x(cell); }
  constexpr Cell numbered(int number) const { return cell(number % width_, number / width_); }

  constexpr Cell step(Cell from, Direction direction) const { return step(from, index(direction)); }

  // Here `way` is the index of a direction, or `stay` for no step at all.
  static constexpr unsigned stay = 4;
  constexpr Cell step(Cell from, unsigned way) const {
    const Stride& stride = strides_[way];
    return from + ((from & stride.mask) == stride.edge ? stride.wrap : stride.plain);
  }

  int distance(Cell from, Cell to) const {
    const int across = std::abs(x(from) - x(to));
    const int along = std::abs(y(from) - y(to));
    return std::min(across, width_ - across) + std::min(along, height_ - along);
  }

 private:
  // A step adds `wrap` to a cell whose bits under `mask` equal `edge`, and `plain` to any other.
  struct Stride {
    Cell mask, edge, plain, wrap;
  };

  int width_;
  int height_;
  int row_shift_;
  std::array<Stride, 5> strides_{};
};

}  // namespace snakeladder
