#pragma once

#include <vector>

#include "engine/bitboard.hpp"

namespace snakeladder {

// Flood fill on the torus, 64 cells at a time. It keeps its working memory between fills.
class Flood {
 public:
  explicit Flood(const Geometry& geometry);

  // Counts the cells that can be reached from `start` without entering `blocked`. The start
  // counts as open, whatever is on it.
  int fill(const Bitboard& blocked, Cell start);

  // Whether the last fill reached this cell, which is not a blocked one.
  bool reached(Cell cell) const { return !unreached_.test(cell); }

 private:
  struct Seeds {
    std::size_t word;
    Word cells;
  };

  Geometry geometry_;
  Bitboard board_;  // every cell
  Bitboard unreached_;
  std::vector<Seeds> stack_;
};

}  // namespace snakeladder
