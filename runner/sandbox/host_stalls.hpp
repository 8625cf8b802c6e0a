#pragma once

#include <deque>
#include <vector>

#include "runner/sandbox/census.hpp"

namespace snakeladder {

// A virtual machine's host can stop one of its processors for a tenth of a second. A bot asleep
// there is not woken, and one that runs there may be charged the time. The kernel learns of it as
// stolen time, once that processor runs again.

// The time stolen from each processor so far, as it was seen now and then.
class StolenTime {
 public:
  using Time = std::chrono::steady_clock::time_point;

  // `counters` is the text of /proc/stat.
  void add(Time when, std::string_view counters);
  bool has_any() const;
  // The most that one processor lost from one reading to the next, as far as that can have been
  // after `time`.
  Duration longest_since(Time time) const;

 private:
  std::deque<std::pair<Time, std::vector<std::int64_t>>> readings_;
};

// Call it before entering the namespaces, whose /proc hides the counters.
void watch_for_stalls();
// Call it often while bots are timed. It reads the counters about 20 times a second.
void note_stalls(StolenTime::Time now);
// Whether this host is known to stall at all. If so, it waits for each processor of the calling
// thread to run, and a stall then shows within `stall_shows_after`.
bool wait_out_stalls();
constexpr std::chrono::milliseconds stall_shows_after{10};
// Gives 0 if no stall was long enough to be told from the counters' rounding.
Duration longest_stall_since(StolenTime::Time time);

}  // namespace snakeladder
