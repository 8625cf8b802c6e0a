#pragma once

#include <bit>
#include <span>

#include "engine/geometry.hpp"
#include "engine/small_vector.hpp"

namespace snakeladder {

using Word = std::uint64_t;

// A set of cells, with one bit for each in a flat array. The bits that pad a row stay clear.
class Bitboard {
 public:
  explicit Bitboard(const Geometry& geometry) : words_(geometry.cell_limit() / 64) {}

  bool test(Cell cell) const { return ((words_[cell / 64] >> (cell % 64)) & 1U) != 0; }
  void set(Cell cell) { words_[cell / 64] |= Word{1} << (cell % 64); }
  // Sets the cell, and returns whether it was set already.
  bool test_and_set(Cell cell) {
    Word& word = words_[cell / 64];
    const Word before = word;
    word |= Word{1} << (cell % 64);
    return word == before;
  }
  void clear(Cell cell) { words_[cell / 64] &= ~(Word{1} << (cell % 64)); }

  std::span<const Word> words() const { return {words_.begin(), words_.size()}; }
  std::span<Word> words() { return {words_.begin(), words_.size()}; }

  int count() const {
    int total = 0;
    for (const Word word : words_) {
      total += std::popcount(word);
    }
    return total;
  }

  // Visits the set cells in reading order.
  template <typename Visit>
  void for_each(Visit visit) const {
    for (std::size_t at = 0; at < words_.size(); ++at) {
      for (Word rest = words_[at]; rest != 0; rest &= rest - 1) {
        visit(static_cast<Cell>(at * 64 + std::countr_zero(rest)));
      }
    }
  }

  bool operator==(const Bitboard&) const = default;

 private:
  SmallVector<Word, small_board_cells / 64> words_;
};

// The bits of a board's word that are cells and not padding.
constexpr Word cells_in_word(const Geometry& geometry, std::size_t word) {
  const int cells = geometry.width() - geometry.x(static_cast<Cell>(word * 64));
  if (cells <= 0) {
    return 0;
  }
  return cells >= 64 ? ~Word{0} : (Word{1} << cells) - 1;
}

}  // namespace snakeladder
