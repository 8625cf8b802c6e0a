#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <string>

namespace snakeladder {

// This folder knows neither the terminal nor signals, so during a long wait it reaches the user
// through these hooks.
struct WaitHooks {
  enum class Interrupt : std::uint8_t { none, stop_soon, stop_now };

  std::function<void(const std::string&)> warn = [](const std::string& /*warning*/) {};
  std::function<Interrupt()> interrupt = [] { return Interrupt::none; };
};

// Call this before any database is opened.
void set_wait_hooks(WaitHooks hooks);

// Tells the user why a command will take long.
void warn_of_wait(const std::string& warning);

// One wait for a lock that another program holds. It lasts until the user interrupts it.
class LockWait {
 public:
  // The user is given the warning once, if the wait is long.
  explicit LockWait(std::string warning) : warning_(std::move(warning)) {}

  // Sleeps for a moment, and returns whether the lock should be tried again.
  bool pause();

 private:
  using Clock = std::chrono::steady_clock;

  std::string warning_;
  bool has_warned_ = false;
  Clock::time_point start_ = Clock::now();
  std::optional<Clock::time_point> interrupted_at_;
};

}  // namespace snakeladder
