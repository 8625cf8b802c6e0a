#pragma once

#include <cstdint>
#include <span>
#include <utility>

namespace snakeladder {

// SplitMix64's finaliser: a bijection in which every input bit reaches every output bit.
constexpr std::uint64_t scramble(std::uint64_t value) {
  value = (value ^ (value >> 30U)) * 0xbf58476d1ce4e5b9U;
  value = (value ^ (value >> 27U)) * 0x94d049bb133111ebU;
  return value ^ (value >> 31U);
}

// SplitMix64 with Lemire's range reduction. Stored replays depend on every bit of this, which is
// why it is written out: the standard library's distributions differ between platforms.
class Random {
 public:
  explicit constexpr Random(std::uint64_t seed) : state_(seed) {}

  constexpr std::uint64_t next() { return scramble(state_ += 0x9e3779b97f4a7c15U); }

  // Uniform in [0, bound), for a bound above 0.
  constexpr std::uint32_t below(std::uint32_t bound) {
    for (;;) {
      const std::uint64_t product = (next() >> 32U) * bound;
      const auto low = static_cast<std::uint32_t>(product);
      if (low >= bound || low >= -bound % bound) {
        return static_cast<std::uint32_t>(product >> 32U);
      }
    }
  }

  template <typename Item>
  constexpr void shuffle(std::span<Item> items) {
    for (auto left = static_cast<std::uint32_t>(items.size()); left > 1; --left) {
      std::swap(items[left - 1], items[below(left)]);
    }
  }

 private:
  std::uint64_t state_;
};

}  // namespace snakeladder
