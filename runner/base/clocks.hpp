#pragma once

#include <chrono>
#include <ctime>

namespace snakeladder {

using Clock = std::chrono::steady_clock;
using Duration = std::chrono::nanoseconds;

// Gives 0 for a clock that cannot be read, such as that of a process that has gone.
inline Duration read_clock(clockid_t clock) {
  timespec time{};
  clock_gettime(clock, &time);
  return std::chrono::seconds(time.tv_sec) + Duration(time.tv_nsec);
}

// Gives the processor time of the calling thread.
inline Duration own_processor_time() { return read_clock(CLOCK_THREAD_CPUTIME_ID); }

}  // namespace snakeladder
