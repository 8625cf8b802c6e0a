#include "engine/flood.hpp"

#ifdef __x86_64__
#include <immintrin.h>
#endif

namespace snakeladder {
namespace {

[[maybe_unused]] constexpr int register_side = 32;

// Grows the seeds over the runs of open bits that hold them.
[[gnu::always_inline]] inline Word spread(Word seeds, Word open) {
  // The carry of an addition spreads each seed to higher bits. The loop spreads it to lower ones.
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

Flood::Flood(const Geometry& geometry, [[maybe_unused]] bool plain)
    : geometry_(geometry),
      board_(geometry),
      unreached_(geometry),
      // Each push takes at least one cell out of unreached_, so there are no more pushes than
      // cells.
      stack_(geometry.area() + 1) {
  for (std::size_t word = 0; word < board_.words().size(); ++word) {
    board_.words()[word] = cells_in_word(geometry, word);
  }
#ifdef __x86_64__
  if (!plain && __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2")) {
    fill_ = geometry.longest_side() <= register_side ? &Flood::fill_in_registers
                                                     : &Flood::fill_by_words_avx2;
  }
#endif
}

// A scan-line fill whose unit is a word. It is inlined so that it can be compiled twice.
[[gnu::always_inline]] inline int Flood::fill_by_words(const Bitboard& blocked, Cell start) {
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
    if (cells != 0) {
      open[word] &= ~cells;
      *top++ = {word, cells};
    }
  };

  unreached_.set(start);
  offer(start / 64, Word{1} << (start % 64));
  int count = 0;
  while (top != stack_.data()) {
    const auto [word, seeds] = *--top;
    const Word run = open[word] == 0 ? seeds : spread(seeds, open[word] | seeds);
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

#ifdef __x86_64__

int Flood::fill_by_words_avx2(const Bitboard& blocked, Cell start) {
  return fill_by_words(blocked, start);
}

// This fill holds the whole board in four registers. Row y is lane y / 4 of register y % 4, so a
// step up or down is a step to the next register, and a sweep over them moves four rows.
int Flood::fill_in_registers(const Bitboard& blocked, Cell start) {
  using Rows [[gnu::vector_size(32)]] = std::uint32_t;
  const int height = geometry_.height();
  const int last_bit = geometry_.width() - 1;
  const std::span<Word> rest = unreached_.words();
  for (int y = 0; y < height; ++y) {
    rest[y] = board_.words()[y] & ~blocked.words()[y];
  }
  unreached_.set(start);

  // A board with fewer rows is padded with copies of its last row, which connects no new cells.
  Rows open[4];
  Rows reached[4] = {};
  for (int y = 0; y < register_side; ++y) {
    open[y % 4][y / 4] = static_cast<std::uint32_t>(rest[std::min(y, height - 1)]);
  }
  reached[geometry_.y(start) % 4][geometry_.y(start) / 4] = 1U << geometry_.x(start);

  for (bool growing = true; growing;) {
    Rows grown = {};
    const auto grow = [&](int at, const Rows& beside)
        __attribute__((target("avx2"), always_inline)) {
      const Rows before = reached[at];
      Rows run =
          (before | beside | before >> 1U | before << last_bit | before >> last_bit) & open[at];
      run |= ((open[at] + run) ^ open[at]) & open[at];
      grown |= run ^ before;
      reached[at] = run;
    };
    grow(0, __builtin_shufflevector(reached[3], reached[3], 7, 0, 1, 2, 3, 4, 5, 6));
    grow(1, reached[0]);
    grow(2, reached[1]);
    grow(3, reached[2] | __builtin_shufflevector(reached[0], reached[0], 1, 2, 3, 4, 5, 6, 7, 0));
    grow(2, reached[3]);
    grow(1, reached[2]);
    grow(0, reached[1]);
    const auto bits = reinterpret_cast<__m256i>(grown);
    growing = _mm256_testz_si256(bits, bits) == 0;
  }

  int count = 0;
  for (int y = 0; y < height; ++y) {
    count += std::popcount(reached[y % 4][y / 4]);
    rest[y] &= ~Word{reached[y % 4][y / 4]};
  }
  return count;
}

#endif

}  // namespace snakeladder
