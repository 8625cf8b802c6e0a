#include "runner/bots/read_watch.hpp"

namespace snakeladder {

// Sets the alarm. The next question compares all stamps, to find what changed before it was set.
void ReadWatch::arm() {
  constexpr std::size_t few_files = 100;
  if (inventory_.size() > few_files) {
    alarm_.watch(inventory_.places());
  }
  next_sweep_ = {};
}

void ReadWatch::bring_up_to_date() {
  const auto start = std::chrono::steady_clock::now();
  const bool has_rung = alarm_.take_ring();
  const bool roots_hold = inventory_.roots_still_hold();
  if (roots_hold && !has_rung && start < next_sweep_) {
    return;
  }
  if (roots_hold && inventory_.still_holds()) {
    next_sweep_ = start + 100 * (std::chrono::steady_clock::now() - start);
  } else {
    inventory_.renew();
    arm();
  }
}

std::uint64_t ReadWatch::fingerprint() {
  const std::lock_guard lock(mutex_);
  bring_up_to_date();
  return inventory_.fingerprint();
}

ReadWatch::Look ReadWatch::look() {
  const std::lock_guard lock(mutex_);
  bring_up_to_date();
  if (!last_.contents || last_.fingerprint != inventory_.fingerprint()) {
    last_.contents = std::make_shared<ReadContents>(
        inventory_.contents(store_, ReadInventory::NewHashes::remember));
    last_.fingerprint = inventory_.fingerprint();
    // Hashing may have walked the paths again, and found new folders.
    arm();
  }
  return last_;
}

}  // namespace snakeladder
