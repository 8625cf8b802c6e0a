#pragma once

#include <atomic>
#include <chrono>
#include <functional>
#include <stop_token>
#include <string>
#include <thread>
#include <vector>

namespace snakeladder {

// Tells the user what is being waited for, from when it is made until it is destroyed: live on a
// terminal, and in ever rarer lines in a log. Work that takes under a second and a half shows
// nothing. Several may exist at once, and the newest is shown, so that many short steps count as
// one long wait. The oldest has a thread, so none may exist when the sandbox's namespaces are
// entered.
class Progress {
 public:
  // Gives the lines for a terminal if `live`, and otherwise one line. Another thread calls it.
  using Describe = std::function<std::vector<std::string>(bool live)>;

  // With a `total`, it shows the share that advance() has reached.
  explicit Progress(std::string what, std::int64_t total = 0);
  // Progress that describes itself is shown on a terminal at once.
  explicit Progress(Describe describe);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  // Any thread may call it.
  void advance(std::int64_t steps = 1) { done_.fetch_add(steps, std::memory_order_relaxed); }

 private:
  void begin(std::chrono::milliseconds live_after);

  std::atomic<std::int64_t> done_ = 0;
  Describe describe_;
  std::jthread shower_;
};

// Turns progress off for good, in a process whose work nobody waits for.
void hide_progress();

// Sleeps, but not past a request to stop. Returns whether to go on.
bool rest(const std::stop_token& stop, std::chrono::nanoseconds time);

}  // namespace snakeladder
