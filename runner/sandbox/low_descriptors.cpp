#include "runner/sandbox/low_descriptors.hpp"

#include <fcntl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>

namespace snakeladder {

void LowDescriptors::reserve() {
  const std::lock_guard lock(mutex_);
  if (!reserved_.empty() || syscall(SYS_close_range, ~0U, ~0U, 0) != 0) {
    return;
  }
  const auto take_a_number = [&] {
    return reserved_.emplace_back(Descriptor::open("/dev/null", O_RDONLY)).get();
  };
  take_a_number();
  while (free_.size() < sets) {
    std::ranges::generate(free_.emplace_back(), take_a_number);
  }
}

LowDescriptors::Loan::Loan(LowDescriptors& lender, Set wanted) : lender_(lender), numbers_(wanted) {
  {
    std::unique_lock lock(lender.mutex_);
    if (lender.reserved_.empty()) {
      return;
    }
    lender.returned_.wait(lock, [&] { return !lender.free_.empty(); });
    lent_ = lender.free_.back();
    lender.free_.pop_back();
  }
  for (std::size_t at = 0; at < numbers_.size(); ++at) {
    if (wanted[at] >= 0 && dup3(wanted[at], (*lent_)[at], O_CLOEXEC) >= 0) {
      numbers_[at] = (*lent_)[at];
    }
  }
}

LowDescriptors::Loan::~Loan() {
  if (!lent_) {
    return;
  }
  for (const int number : *lent_) {
    dup3(lender_.reserved_.front().get(), number, O_CLOEXEC);
  }
  const std::lock_guard lock(lender_.mutex_);
  lender_.free_.push_back(*lent_);
  lender_.returned_.notify_one();
}

}  // namespace snakeladder
