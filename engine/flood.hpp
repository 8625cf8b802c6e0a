#pragma once

#include <vector>

#include "engine/bitboard.hpp"

namespace snakeladder {

// Flood fill on the torus, 64 or 256 cells at a time. It keeps its working memory between fills.
class Flood {
 public:
  // `plain` keeps to the instructions that every processor has.
  explicit Flood(const Geometry& geometry, bool plain = false);

  // Counts the cells that can be reached from `start` without entering `blocked`. The start
  // counts as open, whatever is on it.
  int fill(const Bitboard& blocked, Cell start) { return (this->*fill_)(blocked, start); }

  // Tells whether the last fill reached this cell. Do not ask it of a blocked cell.
  bool reached(Cell cell) const { return !unreached_.test(cell); }

 private:
  struct Seeds {
    std::size_t word;
    Word cells;
  };

  int fill_by_words(const Bitboard& blocked, Cell start);
#ifdef __x86_64__
  [[gnu::target("avx2,bmi,bmi2,popcnt")]] int fill_by_words_avx2(const Bitboard& blocked,
                                                                 Cell start);
  [[gnu::target("avx2,popcnt")]] int fill_in_registers(const Bitboard& blocked, Cell start);
#endif

  int (Flood::*fill_)(const Bitboard&, Cell) = &Flood::fill_by_words;
  Geometry geometry_;
  Bitboard board_;  // every cell
  Bitboard unreached_;
  std::vector<Seeds> stack_;
};

}  // namespace snakeladder
