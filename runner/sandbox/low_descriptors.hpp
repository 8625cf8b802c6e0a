#pragma once

#include <array>
#include <condition_variable>
#include <mutex>
#include <vector>

#include "runner/base/descriptor.hpp"

namespace snakeladder {

// A new process gets a copy of every descriptor up to the highest that it needs, and must close
// them again. With hundreds of workers that takes milliseconds. So this class keeps some low
// numbers free, and lends them to the descriptors that a new process needs.
class LowDescriptors {
 public:
  using Set = std::array<int, 4>;

  // Call it early, while low numbers are still free. It does nothing on a kernel that always copies
  // all of a process's descriptors.
  void reserve();

  // Holds copies for as long as it lives. It may wait for another to end.
  class Loan {
   public:
    // A negative descriptor keeps its number. If no low numbers were reserved, all keep theirs.
    Loan(LowDescriptors& lender, Set wanted);
    Loan(const Loan&) = delete;
    Loan& operator=(const Loan&) = delete;
    ~Loan();

    const Set& numbers() const { return numbers_; }
    bool are_low() const { return lent_.has_value(); }

   private:
    LowDescriptors& lender_;
    std::optional<Set> lent_;
    Set numbers_;
  };

  static constexpr std::size_t sets = 16;

 private:
  std::mutex mutex_;
  std::condition_variable returned_;
  // The first is never lent. A number that comes back becomes a copy of it, and so stays taken.
  std::vector<Descriptor> reserved_;
  std::vector<Set> free_;
};

}  // namespace snakeladder
