#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

namespace snakeladder {

// A value for each unordered pair of bots that has been given one. Finding a pair takes one step,
// and walking the pairs takes no longer than there are pairs.
template <typename Value>
class PairTable {
 public:
  struct Entry {
    std::uint32_t first;  // below `second`
    std::uint32_t second;
    Value value{};
  };

  // The two bots must differ.
  Value& at(std::size_t one, std::size_t other) {
    const auto [first, second] = std::minmax(one, other);
    if (slot_of(first, second) >= numbers_.size()) {
      numbers_.resize(slot_of(0, second + 1));
    }
    std::uint32_t& number = numbers_[slot_of(first, second)];
    if (number == 0) {
      entries_.push_back({static_cast<std::uint32_t>(first), static_cast<std::uint32_t>(second)});
      number = static_cast<std::uint32_t>(entries_.size());
    }
    return entries_[number - 1].value;
  }

  // Gives Value{} for a pair that has no value.
  Value get(std::size_t one, std::size_t other) const {
    const auto [first, second] = std::minmax(one, other);
    const std::size_t slot = slot_of(first, second);
    const bool has_value = first != second && slot < numbers_.size() && numbers_[slot] != 0;
    return has_value ? entries_[numbers_[slot] - 1].value : Value{};
  }

  std::span<const Entry> entries() const { return entries_; }

 private:
  // The slots form a triangle, row after row, so a new bot moves none of them.
  static std::size_t slot_of(std::size_t first, std::size_t second) {
    return second * (second - 1) / 2 + first;
  }

  // Each slot holds the number of its entry, counted from 1, or 0 if the pair has none.
  std::vector<std::uint32_t> numbers_;
  std::vector<Entry> entries_;
};

}  // namespace snakeladder
