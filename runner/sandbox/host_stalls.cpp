#include "runner/sandbox/host_stalls.hpp"

#include <fcntl.h>
#include <sched.h>
#include <unistd.h>

#include <atomic>
#include <mutex>
#include <thread>

#include "runner/base/strings.hpp"

namespace snakeladder {
namespace {

using namespace std::chrono_literals;

// The counters are rounded to 10 ms.
constexpr Duration shortest_stall = 30ms;

struct StallWatch {
  void read() {
    const Duration start = own_processor_time();
    // The lines of the processors come first in the file, so the rest need not fit.
    std::string text(128 * (1 + std::thread::hardware_concurrency()) + 4096, '\0');
    text.resize(std::max<ssize_t>(0, pread(file.get(), text.data(), text.size(), 0)));
    const auto now = std::chrono::steady_clock::now();
    stolen.add(now, text);
    next_reading = now + std::clamp<Duration>(200 * (own_processor_time() - start), 50ms, 250ms);
  }

  Descriptor file{open("/proc/stat", O_RDONLY | O_CLOEXEC)};
  std::mutex mutex;
  StolenTime stolen;
  std::atomic<StolenTime::Time> next_reading{};
};

StallWatch& stall_watch() {
  static StallWatch watch;
  return watch;
}

void visit_each_processor() {
  cpu_set_t own;
  if (sched_getaffinity(0, sizeof own, &own) != 0) {
    return;
  }
  for (int processor = 0; processor < CPU_SETSIZE; ++processor) {
    if (cpu_set_t only{}; CPU_ISSET(processor, &own)) {
      CPU_SET(processor, &only);
      sched_setaffinity(0, sizeof only, &only);
    }
  }
  sched_setaffinity(0, sizeof own, &own);
}

}  // namespace

void StolenTime::add(Time when, std::string_view counters) {
  constexpr std::size_t most_readings = 256;
  constexpr std::size_t stolen_field = 8;
  std::vector<std::int64_t>& stolen =
      readings_.emplace_back(when, std::vector<std::int64_t>()).second;
  for (const std::string_view line : split(counters, '\n')) {
    if (line.starts_with("cpu") && !line.starts_with("cpu ")) {
      const std::vector<std::string_view> fields = split(line, ' ');
      stolen.push_back(
          fields.size() > stolen_field ? parse_integer(fields[stolen_field]).value_or(0) : 0);
    }
  }
  if (readings_.size() > most_readings) {
    readings_.pop_front();
  }
}

bool StolenTime::has_any() const {
  return !readings_.empty() &&
         std::ranges::any_of(readings_.back().second, [](std::int64_t ticks) { return ticks > 0; });
}

Duration StolenTime::longest_since(Time time) const {
  const Duration tick = Duration(1s) / sysconf(_SC_CLK_TCK);
  Duration longest{};
  for (std::size_t later = 1; later < readings_.size(); ++later) {
    const auto& [when, stolen] = readings_[later];
    const std::vector<std::int64_t>& before = readings_[later - 1].second;
    if (when <= time || stolen.size() != before.size()) {
      continue;
    }
    for (std::size_t at = 0; at < stolen.size(); ++at) {
      longest =
          std::max(longest, std::min<Duration>((stolen[at] - before[at]) * tick, when - time));
    }
  }
  return longest;
}

void watch_for_stalls() { stall_watch(); }

void note_stalls(StolenTime::Time now) {
  StallWatch& watch = stall_watch();
  // Whoever moves the time on does the reading, so no worker waits for another's.
  auto due = watch.next_reading.load(std::memory_order_relaxed);
  const bool is_our_turn =
      now >= due && watch.next_reading.compare_exchange_strong(due, now + 50ms);
  if (is_our_turn) {
    const std::lock_guard lock(watch.mutex);
    watch.read();
  }
}

bool wait_out_stalls() {
  StallWatch& watch = stall_watch();
  if (const std::lock_guard lock(watch.mutex); !watch.stolen.has_any()) {
    return false;
  }
  visit_each_processor();
  return true;
}

Duration longest_stall_since(StolenTime::Time time) {
  StallWatch& watch = stall_watch();
  const std::lock_guard lock(watch.mutex);
  watch.read();
  const Duration longest = watch.stolen.longest_since(time);
  return longest >= shortest_stall ? longest + 10ms : Duration();
}

}  // namespace snakeladder
