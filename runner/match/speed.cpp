#include "runner/match/speed.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <future>
#include <stdexcept>
#include <vector>

#include "runner/base/clocks.hpp"
#include "runner/base/console.hpp"
#include "runner/base/cores.hpp"
#include "runner/match/speed_workload.hpp"

namespace snakeladder {
namespace {

constexpr int rounds_of_workload = 20;
// A machine of speed 1 needs this long for a round.
constexpr std::chrono::duration<double, std::milli> usual_round(10);
// Two measurements of one machine can differ by this factor, if it is a virtual one on a busy host.
constexpr double speed_noise = 1.4;
// No workload is quite like every bot, and the error that follows grows with the slowdown.
constexpr double greatest_slowdown = 5;

std::vector<Duration> time_rounds(int thread, int threads) {
  run_on(core_share(thread, threads));
  SpeedWorkload workload;
  std::vector<Duration> times(rounds_of_workload);
  for (Duration& time : times) {
    const Duration start = own_processor_time();
    workload.play_round();
    time = own_processor_time() - start;
  }
  return times;
}

}  // namespace

double measure_speed(int workers) {
  std::vector<std::future<std::vector<Duration>>> threads(
      std::clamp(workers, 1, default_workers()));
  for (int thread = 0; thread < std::ssize(threads); ++thread) {
    threads[thread] = std::async(std::launch::async, time_rounds, thread, int(threads.size()));
  }
  std::vector<Duration> times;
  for (auto& thread : threads) {
    std::ranges::copy(thread.get(), std::back_inserter(times));
  }
  // The median leaves out rounds in which the host stalled, or not all threads were at work.
  std::ranges::sort(times);
  return usual_round / times[times.size() / 2];
}

double slowdown_of(double speed, double yardstick) {
  const double ratio = yardstick / speed;
  return ratio > speed_noise ? std::round(100 * ratio) / 100 : 1;
}

std::string why_too_slow(double slowdown) {
  if (slowdown <= greatest_slowdown) {
    return {};
  }
  return fmt::format(
      "it is too slow for a fair clock: its time limits would have to be {} times as long, and the "
      "most is {}; a lower reference_speed in [limits] would let it play",
      slowdown, greatest_slowdown);
}

double adapt_to_this_machine(Limits& limits, int workers, double yardstick) {
  const double speed = measure_speed(workers);
  const double wanted = limits.reference_speed.value_or(yardstick);
  const std::string speeds =
      fmt::format("this machine's speed is {:.2f}, against {:.2f}", speed, wanted);
  const double slowdown = slowdown_of(speed, wanted);
  if (const std::string why = why_too_slow(slowdown); !why.empty()) {
    throw std::runtime_error(fmt::format("{}, so {}", speeds, why));
  }
  if (slowdown > 1) {
    say("note: {}, so its time limits are {} times as long", speeds, slowdown);
  }
  limits.slowdown = slowdown;
  return speed;
}

}  // namespace snakeladder
