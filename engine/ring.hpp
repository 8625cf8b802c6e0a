#pragma once

#include <bit>
#include <cstdint>

#include "engine/small_vector.hpp"

namespace snakeladder {

// A queue whose items are addressed by counters that only grow. Its owner keeps those counters.
class Ring {
 public:
  std::uint32_t& operator[](std::uint32_t counter) { return items_[counter & mask_]; }
  std::uint32_t operator[](std::uint32_t counter) const { return items_[counter & mask_]; }

  // Keeps the items from `first` up to `end`, and makes sure that `more` can follow them.
  void make_room(std::uint32_t first, std::uint32_t end, std::uint32_t more) {
    if (end - first + more > items_.size()) [[unlikely]] {
      grow(first, end, std::bit_ceil(end - first + more));
    }
  }

 private:
  using Items = SmallVector<std::uint32_t, 256>;
  static constexpr std::uint32_t first_size = 32;

  [[gnu::noinline]] void grow(std::uint32_t first, std::uint32_t end, std::uint32_t size) {
    items_.grow_to(size);
    // An item either stays where it is or moves into the new part, so none is overwritten.
    for (std::uint32_t counter = first; counter != end; ++counter) {
      items_[counter & (size - 1)] = items_[counter & mask_];
    }
    mask_ = size - 1;
  }

  std::uint32_t mask_ = first_size - 1;
  Items items_ = Items(first_size);
};

}  // namespace snakeladder
