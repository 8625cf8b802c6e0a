#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

namespace snakeladder {

// A value for each unordered pair of bots that has been given one. Its memory, and the time to walk
// it, grow with those pairs and not with the square of the bots.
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
    if (const std::uint32_t number = numbers_[slot_of(first, second)]; number != 0) {
      return entries_[number - 1].value;
    }
    if (2 * entries_.size() >= numbers_.size()) {
      double_the_slots();
    }
    const std::size_t slot = slot_of(first, second);
    entries_.push_back({static_cast<std::uint32_t>(first), static_cast<std::uint32_t>(second)});
    numbers_[slot] = static_cast<std::uint32_t>(entries_.size());
    return entries_.back().value;
  }

  // Gives Value{} for a pair that has no value.
  Value get(std::size_t one, std::size_t other) const {
    const auto [first, second] = std::minmax(one, other);
    const std::uint32_t number = numbers_[slot_of(first, second)];
    return number != 0 ? entries_[number - 1].value : Value{};
  }

  // They are in the order in which they were added.
  std::span<const Entry> entries() const { return entries_; }

 private:
  // Gives the pair's slot, or the free one that it would take. A pair lies in the first slot from
  // its hash on that was free when it came.
  std::size_t slot_of(std::size_t first, std::size_t second) const {
    const std::size_t last_slot = numbers_.size() - 1;
    std::size_t slot = (second << 20U | first) * 0x9E3779B97F4A7C15 >> 32U & last_slot;
    while (numbers_[slot] != 0) {
      const Entry& entry = entries_[numbers_[slot] - 1];
      if (entry.first == first && entry.second == second) {
        break;
      }
      slot = (slot + 1) & last_slot;
    }
    return slot;
  }

  void double_the_slots() {
    numbers_.assign(2 * numbers_.size(), 0);
    for (std::uint32_t at = 0; at < entries_.size(); ++at) {
      numbers_[slot_of(entries_[at].first, entries_[at].second)] = at + 1;
    }
  }

  // Each slot holds the number of an entry, counted from 1, or 0 if it is free. The number of slots
  // is a power of two, and at least half of them are free.
  std::vector<std::uint32_t> numbers_ = std::vector<std::uint32_t>(8);
  std::vector<Entry> entries_;
};

}  // namespace snakeladder
