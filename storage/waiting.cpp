#include "storage/waiting.hpp"

#include <algorithm>
#include <atomic>
#include <thread>

namespace snakeladder {
namespace {

constexpr std::chrono::seconds silent_wait{2};
// Most locks are brief, so an interrupt that only asks to stop leaves them this long to go.
constexpr std::chrono::seconds wait_after_interrupt{3};
constexpr std::chrono::milliseconds shortest_pause{1};
constexpr std::chrono::milliseconds longest_pause{50};

WaitHooks wait_hooks;
// Threads wait for one lock in turn, and the user should not have to sit out each of them.
std::atomic<bool> some_wait_was_given_up = false;

}  // namespace

void set_wait_hooks(WaitHooks hooks) { wait_hooks = std::move(hooks); }

void warn_of_wait(const std::string& warning) { wait_hooks.warn(warning); }

bool LockWait::pause() {
  const Clock::time_point now = Clock::now();
  const WaitHooks::Interrupt interrupt = wait_hooks.interrupt();
  if (interrupt == WaitHooks::Interrupt::stop_now || some_wait_was_given_up) {
    return false;
  }
  if (interrupt == WaitHooks::Interrupt::stop_soon && !interrupted_at_) {
    interrupted_at_ = now;
  }
  if (interrupted_at_ && now - *interrupted_at_ > wait_after_interrupt) {
    some_wait_was_given_up = true;
    return false;
  }
  if (!has_warned_ && now - start_ > silent_wait) {
    has_warned_ = true;
    warn_of_wait(warning_);
  }
  std::this_thread::sleep_for(
      std::clamp<Clock::duration>((now - start_) / 2, shortest_pause, longest_pause));
  return true;
}

}  // namespace snakeladder
