#include "runner/base/progress.hpp"

#include <unistd.h>

#include <algorithm>
#include <condition_variable>
#include <mutex>

#include "runner/base/clocks.hpp"
#include "runner/base/console.hpp"
#include "runner/base/strings.hpp"

namespace snakeladder {
namespace {

using namespace std::chrono_literals;
constexpr auto quiet_time = 1500ms;

std::mutex under_way_mutex;
bool is_hidden = false;
std::vector<const Progress::Describe*> under_way;

void show_until(const std::stop_token& stop, Clock::duration live_after) {
  const bool live = is_terminal(STDERR_FILENO);
  const Clock::time_point start = Clock::now();
  Clock::duration next = live ? live_after : quiet_time;
  bool shown = false;
  while (rest(stop, 200ms)) {
    const Clock::duration passed = Clock::now() - start;
    const std::lock_guard lock(under_way_mutex);
    if (passed < next || under_way.empty()) {
      continue;
    }
    std::vector<std::string> lines = (*under_way.back())(live);
    if (live) {
      show_live(std::move(lines));
      shown = true;
    } else {
      // The lines come ever more rarely, so that a night's log stays short.
      next = passed + std::clamp<Clock::duration>(passed / 4, quiet_time, 5min);
      say_with_time(lines.front());
    }
  }
  if (shown) {
    show_live({});
  }
}

}  // namespace

void hide_progress() {
  const std::lock_guard lock(under_way_mutex);
  is_hidden = true;
}

bool rest(const std::stop_token& stop, std::chrono::nanoseconds time) {
  std::mutex unshared;
  std::unique_lock lock(unshared);
  std::condition_variable_any().wait_for(lock, stop, time, [] { return false; });
  return !stop.stop_requested();
}

Progress::Progress(std::string what, std::int64_t total)
    : describe_([this, what = std::move(what), total, start = Clock::now()](bool /*live*/) {
        const std::chrono::duration<double> passed = Clock::now() - start;
        return std::vector{total > 0
                               ? fmt::format("{}: {}%", what, 100 * done_ / total)
                               : fmt::format("{}: {}", what, describe_duration(passed.count()))};
      }) {
  begin(quiet_time);
}

Progress::Progress(Describe describe) : describe_(std::move(describe)) { begin(0ms); }

void Progress::begin(std::chrono::milliseconds live_after) {
  const std::lock_guard lock(under_way_mutex);
  under_way.push_back(&describe_);
  if (under_way.size() > 1 || is_hidden) {
    return;
  }
  try {
    shower_ = std::jthread(show_until, live_after);
  } catch (const std::system_error&) {
    // A host without a thread to spare gets the work done all the same.
    return;
  }
}

Progress::~Progress() {
  const std::lock_guard lock(under_way_mutex);
  std::erase(under_way, &describe_);
}

}  // namespace snakeladder
