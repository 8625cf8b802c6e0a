#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <utility>

namespace snakeladder {

// A vector that keeps its first `Room` items inside itself. A game on an ordinary board is made of
// these, so a search can copy it without allocating. A copy touches only the items in use.
template <typename Item, std::size_t Room>
class SmallVector {
 public:
  // With `= default`, the compiler would fill the unused room with zeros.
  SmallVector() {}
  explicit SmallVector(std::size_t size) { grow_to(size); }
  SmallVector(const SmallVector& other) { *this = other; }
  ~SmallVector() {
    clear();
    release();
  }

  SmallVector& operator=(const SmallVector& other) {
    if (this != &other) {
      clear();
      reserve(other.size_);
      std::uninitialized_copy_n(other.items_, other.size_, items_);
      size_ = other.size_;
    }
    return *this;
  }

  std::size_t size() const { return size_; }
  Item& operator[](std::size_t at) { return items_[at]; }
  const Item& operator[](std::size_t at) const { return items_[at]; }
  Item* begin() { return items_; }
  Item* end() { return items_ + size_; }
  const Item* begin() const { return items_; }
  const Item* end() const { return items_ + size_; }

  void push_back(const Item& item) {
    if (size_ == capacity_) [[unlikely]] {
      // The item may be one of this vector's own, which are about to move.
      Item kept = item;
      reserve(2 * capacity_);
      std::construct_at(end(), std::move(kept));
    } else {
      std::construct_at(end(), item);
    }
    ++size_;
  }

  // Adds items that are zero. The size must not shrink.
  void grow_to(std::size_t size) {
    reserve(size);
    std::uninitialized_fill(end(), items_ + size, Item());
    size_ = size;
  }

  void clear() {
    std::destroy_n(items_, size_);
    size_ = 0;
  }

  void reserve(std::size_t capacity) {
    if (capacity > capacity_) [[unlikely]] {
      move_to_heap(capacity);
    }
  }

  bool operator==(const SmallVector& other) const {
    return std::equal(begin(), end(), other.begin(), other.end());
  }

 private:
  [[gnu::noinline]] void move_to_heap(std::size_t capacity) {
    Item* const larger = std::allocator<Item>().allocate(capacity);
    std::uninitialized_copy_n(items_, size_, larger);
    std::destroy_n(items_, size_);
    release();
    items_ = larger;
    capacity_ = capacity;
  }

  void release() {
    if (capacity_ > Room) {
      std::allocator<Item>().deallocate(items_, capacity_);
    }
  }

  Item* items_ = inside_;
  std::size_t size_ = 0;
  std::size_t capacity_ = Room;
  // The members of a union are not constructed with it.
  union {
    Item inside_[Room];
  };
};

}  // namespace snakeladder
