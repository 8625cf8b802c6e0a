#pragma once

#include <bit>
#include <cstdint>
#include <memory>

namespace snakeladder {

// A fixed buffer addressed by counters that only grow. It starts unwritten, so the room kept for
// the worst case costs no memory until a match needs it.
template <typename Item>
class Ring {
 public:
  explicit Ring(std::size_t least_capacity)
      : mask_(static_cast<std::uint32_t>(std::bit_ceil(least_capacity) - 1)),
        items_(new Item[std::size_t{mask_} + 1]) {}

  Item& operator[](std::uint32_t counter) { return items_[counter & mask_]; }
  const Item& operator[](std::uint32_t counter) const { return items_[counter & mask_]; }

 private:
  std::uint32_t mask_;
  std::unique_ptr<Item[]> items_;
};

}  // namespace snakeladder
