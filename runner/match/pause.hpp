#pragma once

#include <csignal>

#include "runner/sandbox/census.hpp"

namespace snakeladder {

// Stops a bot that computes on after its move, so that it cannot slow those that still think.
class Pause {
 public:
  explicit Pause(const Census& census) : census_(census) {}

  bool is_due(Clock::time_point now) const { return now >= next_look_; }

  // Call it with a census that was just taken.
  void begin_if_computing(Clock::time_point now) {
    using namespace std::chrono_literals;
    if (census_.runnable()) {
      census_.signal_all(SIGSTOP);
      is_paused_ = true;
    }
    // A paused bot can have a timer wake it. One that rests between moves seldom needs a look.
    next_look_ = now + (is_paused_ ? 25ms : 250ms);
  }

  void end(Clock::time_point now) {
    if (is_paused_) {
      is_paused_ = false;
      census_.signal_all(SIGCONT);
      next_look_ = now;
    }
  }

 private:
  const Census& census_;
  bool is_paused_ = false;
  Clock::time_point next_look_;
};

}  // namespace snakeladder
