#include "engine/flood.hpp"

namespace snakeladder {
namespace {

// Grows the seeds over the runs of open bits that hold them.
Word spread(Word seeds, Word open) {
  // Adding a seed carries through the run above it.
  Word run = (((open + seeds) ^ open) & open) | seeds;
  if (((run >> 1U) & open & ~run) != 0) {
    for (unsigned shift = 1; shift < 64; shift *= 2) {
      run |= open & (run >> shift);
      open &= open >> shift;
    }
  }
  return run;
}

}  // namespace

Flood::Flood(const Geometry& geometry)
    : geometry_(geometry),
      board_(geometry),
      unreached_(geometry),
      // A word is pushed only with cells that leave unreached_, so at most once a cell.
      stack_(geometry.area() + 1) {
  for (std::size_t word = 0; word < board_.words().size(); ++word) {
    board_.words()[word] = cells_in_word(geometry, word);
  }
}

int Flood::fill(const Bitboard& blocked, Cell start) {
  const std::span<Word> open = unreached_.words();
  for (std::size_t word = 0; word < open.size(); ++word) {
    open[word] = board_.words()[word] & ~blocked.words()[word];
  }

  const std::size_t row = geometry_.words_per_row();
  const std::size_t last_in_row = (geometry_.width() - 1) / 64;
  const unsigned last_bit = (geometry_.width() - 1) % 64;
  Seeds* top = stack_.data();
  const auto offer = [&](std::size_t word, Word cells) {
    cells &= open[word];
    open[word] &= ~cells;
    *top = {word, cells};
    top += cells != 0 ? 1 : 0;
  };

  unreached_.set(start);
  offer(start / 64, Word{1} << (start % 64));
  int count = 0;
  while (top != stack_.data()) {
    const auto [word, seeds] = *--top;
    const Word run = spread(seeds, open[word] | seeds);
    open[word] &= ~run;
    count += std::popcount(run);

    const std::size_t column = word & (row - 1);
    const bool first = column == 0;
    const bool last = column == last_in_row;
    offer(first ? word + last_in_row : word - 1, (run & 1U) << (first ? last_bit : 63));
    offer(last ? word - last_in_row : word + 1, run >> (last ? last_bit : 63));
    offer(word >= row ? word - row : word + open.size() - row, run);
    offer(word + row < open.size() ? word + row : column, run);
  }
  return count;
}

}  // namespace snakeladder
