#pragma once

#include <bit>
#include <cstdint>

#include "engine/random.hpp"

namespace snakeladder {

// A seeded shuffle of the numbers below a size, which takes no memory. Stored ids depend on every
// detail of it.
class Permutation {
 public:
  Permutation(std::int64_t size, std::uint64_t key)
      : size_(static_cast<std::uint64_t>(size)), key_(key) {}

  std::int64_t number_at(std::int64_t position) const { return pass_through(position, true); }
  std::int64_t position_of(std::int64_t number) const { return pass_through(number, false); }

 private:
  // A Feistel network permutes a power of four. Values past the end go through it again.
  std::int64_t pass_through(std::int64_t start, bool forwards) const {
    const auto half = (static_cast<unsigned>(std::bit_width(size_)) + 1) / 2;
    const std::uint64_t mask = (std::uint64_t{1} << half) - 1;
    const auto mixed = [&](std::uint64_t part, std::uint64_t pass) {
      return scramble(key_ + (part << 3U | pass)) & mask;
    };
    constexpr std::uint64_t passes = 6;
    auto value = static_cast<std::uint64_t>(start);
    do {
      for (std::uint64_t pass = 0; pass < passes; ++pass) {
        const std::uint64_t high = value >> half;
        const std::uint64_t low = value & mask;
        value = forwards ? low << half | (high ^ mixed(low, pass))
                         : (low ^ mixed(high, passes - 1 - pass)) << half | high;
      }
    } while (value >= size_);
    return static_cast<std::int64_t>(value);
  }

  std::uint64_t size_;
  std::uint64_t key_;
};

}  // namespace snakeladder
