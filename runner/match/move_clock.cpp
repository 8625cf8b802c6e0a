// How a move is charged. Processor time is exact: it is what the census has counted since a
// baseline. Sleep has no counter, so it is worked out from one look to the next:
//
//   asleep at both looks     the interval, less processor time and the wait for a processor
//   asleep at the later one  half a usual interval at most, since it may only just have lain down
//   running                  nothing
//
// A thread that ends takes its count of waiting with it. So a bot whose threads have come and gone
// between two looks is from then on charged one usual interval at most for each.
//
// A look that comes far too late, and not for want of a processor, charges no sleep: the runner was
// suspended, and the bot most likely with it. If an answer is found so late, the bot may have been
// working on since, and is let off that much. Looks are due about ten times in a budget, and on a
// crowded machine less often for a sleeper. Every doubt goes in the bot's favour.
#include "runner/match/move_clock.hpp"

#include <algorithm>
#include <utility>

namespace snakeladder {
namespace {

using namespace std::chrono_literals;

constexpr Duration shortest_interval = 1ms;
constexpr Duration longest_interval = 250ms;
constexpr int most_load_for_all_looks = 16;

// A timer may be this late without any suspension.
Duration most_lateness(Duration budget) { return std::clamp<Duration>(budget / 5, 10ms, 100ms); }

}  // namespace

void MoveClock::start(Clock::time_point now, Duration budget, const ProcessorTime* baseline,
                      Duration reserve) {
  budget_ = budget;
  reserve_ = reserve;
  measuring_ = baseline != nullptr;
  baseline_ = measuring_ ? *baseline : ProcessorTime();
  worked_ = slept_ = wall_time_ = allowance_ = {};
  own_busy_time_ = measuring_ ? own_busy_time() : std::nullopt;
  asleep_.reset();
  last_look_ = now;
  const Duration grace = std::clamp<Duration>(budget / 32, shortest_interval, 10ms);
  next_look_ = now + (measuring_ ? std::min<Duration>(usual_interval(), 10ms) : grace);
}

Duration MoveClock::usual_interval() const {
  return closely_ ? shortest_interval : std::clamp<Duration>(budget_ / 10, shortest_interval, 50ms);
}

// How long the runner has worked or queued since the last look.
std::optional<Duration> MoveClock::own_part_of_interval() {
  const auto busy = own_busy_time();
  const auto busy_before = std::exchange(own_busy_time_, busy);
  return busy && busy_before ? std::optional(*busy - *busy_before) : std::nullopt;
}

void MoveClock::look(const Reading& reading, Clock::time_point now, bool waited_for_us) {
  const Duration interval = now - last_look_;
  baseline_ = measuring_ ? baseline_ : reading.time;
  const Duration worked_before = std::exchange(worked_, reading.time.since(baseline_));
  const Duration worked = worked_ - worked_before;
  const auto& asleep = reading.asleep;
  if (asleep && asleep_ && asleep->thread_set != 0 && asleep->thread_set == asleep_->thread_set) {
    has_passing_threads_ = has_passing_threads_ || worked - (asleep->ran - asleep_->ran) > 1ms;
  }
  const std::optional<Duration> own_part = own_part_of_interval();
  // A pipe wakes the runner, so a bot waits on one only while the runner is working or queueing.
  const Duration forgiven = waited_for_us ? own_part.value_or(interval) : Duration{};
  const Duration lateness = now - next_look_ - own_part.value_or(Duration{});

  wall_time_ += std::min(interval, 2 * longest_interval);
  if (measuring_ && lateness < most_lateness(budget_)) {
    if (reading.lost_time) {
      slept_ += std::max(Duration{}, interval - worked);
    } else if (asleep) {
      slept_ += std::max(Duration{}, sleep_in(interval, worked, *asleep) - forgiven);
    }
  }

  measuring_ = true;

  // Sleep from one look to the next is known exactly, so a sleeper needs few looks. But if the bot
  // is running at the next look, that sleep goes uncharged. So looks are left out only on a crowded
  // machine, where they cost much.
  const Duration left = budget_ + allowance_ - charged();
  const bool exact = !closely_ && !has_passing_threads_ && asleep && asleep->thread_set != 0 &&
                     (!asleep_ || asleep_->thread_set == asleep->thread_set);
  const Duration wait = exact && load_ > most_load_for_all_looks
                            ? std::max(usual_interval(), left / 2)
                            : usual_interval();
  asleep_ = asleep;
  // What the bot did during the reading is unknown.
  last_look_ = now + reading.took;
  next_look_ =
      last_look_ + std::clamp(std::min(wait, left + reserve_), shortest_interval, longest_interval);
}

// Works out how much of an interval a bot slept, given that it is asleep at the end of it.
Duration MoveClock::sleep_in(Duration interval, Duration worked,
                             const Census::Queueing& queueing) const {
  if (!has_passing_threads_ && asleep_ && queueing.thread_set != 0 &&
      asleep_->thread_set == queueing.thread_set) {
    return interval - worked - (queueing.time - asleep_->time);
  }
  // Here a look is only a sample. One that came late says nothing of the time by which it was late.
  return std::min(interval - worked, asleep_ ? usual_interval() : usual_interval() / 2);
}

bool MoveClock::could_be_overdue(Clock::time_point now) const {
  return charged() + (now - last_look_) * cores_ > budget_;
}

void MoveClock::stop(const ProcessorTime& time, Clock::time_point now) {
  const std::optional<Duration> own_part = own_part_of_interval();
  const Duration lateness = own_part ? now - next_look_ - *own_part : Duration();
  const Duration unseen = lateness < most_lateness(budget_) ? Duration() : lateness * cores_;
  worked_ = std::max(worked_, time.since(baseline_) - unseen);
}

bool MoveClock::overdue() const {
  // The limit on wall time ends a bot that neither runs nor sleeps, such as one that waits for a
  // disk for good.
  return charged() > limit() + allowance_ || wall_time_ > 10s + limit() * (8 + 8 * load_);
}

}  // namespace snakeladder
