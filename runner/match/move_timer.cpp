#include "runner/match/move_timer.hpp"

#include "runner/sandbox/host_stalls.hpp"

namespace snakeladder {

using namespace std::chrono_literals;

MoveTimer::MoveTimer(Census& census, const Limits& limits, int move_ms, int cores, int load,
                     Tap* tap)
    : census_(census),
      startup_budget_(limits.scaled(limits.startup_ms) * 1ms),
      move_budget_(move_ms * 1ms),
      ready_budget_(std::max(move_ms, limits.scaled(least_ready_ms)) * 1ms),
      reserve_left_(limits.scaled(limits.reserve_ms) * 1ms),
      cores_(cores),
      timing_tap_(tap != nullptr && tap->wants_times() ? tap : nullptr),
      clock_(cores, load, timing_tap_ != nullptr),
      always_needs_baseline_(timing_tap_ != nullptr) {}

void MoveTimer::start_move(int tick, bool is_first, Clock::time_point now) {
  const Duration last_tick = now - started_at_;
  reserve_left_ -= std::min(reserve_left_, clock_.drawn_from_reserve());
  tick_ = tick;
  started_at_ = now;
  is_past_grace_ = false;
  if (is_first) {
    clock_.start(now, startup_budget_, &census_.processor_time());
  } else if (needs_baseline(last_tick)) {
    take_baseline();
    clock_.start(now, move_budget_, &census_.processor_time(), reserve_left_);
  } else {
    clock_.start(now, move_budget_, nullptr, reserve_left_);
  }
}

void MoveTimer::start_wait_for_ready(Clock::time_point now) {
  started_at_ = now;
  is_past_grace_ = false;
  clock_.start(now, ready_budget_, nullptr);
}

// Usually a move is charged from the first look at it. After a long tick, that look may come late
// too: the machine is loaded, or the runner queues behind the bot's many threads. Then the bot's
// processor time is read before it gets its board, as a baseline.
bool MoveTimer::needs_baseline(Duration last_tick) const {
  return always_needs_baseline_ || 2 * last_tick * cores_ > move_budget_;
}

// If the bot's own work made the tick long, it gets a baseline before every later board.
void MoveTimer::take_baseline() {
  census_.take_unless_idle();
  const Duration time = census_.processor_time().total();
  // The first baseline says nothing of that, since it includes the bot's start-up.
  if (time_at_baseline_ && 4 * (time - *time_at_baseline_) > move_budget_) {
    always_needs_baseline_ = true;
  }
  time_at_baseline_ = time;
}

MoveClock::Reading MoveTimer::reading(Clock::time_point begun) const {
  const auto asleep = census_.runnable() ? std::nullopt : std::optional(census_.queueing());
  return {census_.processor_time(), asleep, census_.lost_time(), Clock::now() - begun};
}

// The tap also hears of the time since the last look. That must not change the verdict, so it is
// added to a copy of the clock.
void MoveTimer::report_move() {
  if (timing_tap_ == nullptr) {
    return;
  }
  const Clock::time_point now = Clock::now();
  census_.take();
  MoveClock copy = clock_;
  copy.look(reading(now), now, false);
  timing_tap_->moved(tick_, copy.charged());
}

std::optional<Forfeit> MoveTimer::stop(Clock::time_point now) {
  clock_.stop(census_.processor_time(), now);
  // A stall of the host must not use up the bot's reserve.
  if (!clock_.overdue() && clock_.drawn_from_reserve() > Duration()) {
    clock_.allow_for(longest_stall_since(started_at_));
  }
  return time_out_if_overdue(ForfeitReason::moved_late);
}

std::optional<Forfeit> MoveTimer::look(Clock::time_point now, bool was_blocked) {
  is_past_grace_ = true;
  clock_.look(reading(now), now, was_blocked);
  return time_out_if_overdue(census_.runnable() ? ForfeitReason::still_computing
                                                : ForfeitReason::asleep);
}

std::optional<Forfeit> MoveTimer::time_out_if_overdue(ForfeitReason reason) {
  if (!clock_.overdue()) {
    return std::nullopt;
  }
  const bool host_may_have_stalled = wait_out_stalls();
  if (!host_may_have_stalled) {
    return timeout(reason);
  }
  suspected_ = reason;
  verdict_at_ = Clock::now() + stall_shows_after;
  return std::nullopt;
}

std::optional<Forfeit> MoveTimer::give_verdict() {
  const std::optional<ForfeitReason> reason = std::exchange(suspected_, std::nullopt);
  clock_.allow_for(longest_stall_since(started_at_));
  return reason && clock_.overdue() ? std::optional(timeout(*reason)) : std::nullopt;
}

Forfeit MoveTimer::timeout(ForfeitReason reason) const {
  return {.reason = reason, .limit = clock_.limit() / 1us};
}

Forfeit MoveTimer::with_charge(Forfeit forfeit) const {
  forfeit.worked_us = clock_.worked() / 1us;
  forfeit.slept_us = clock_.slept() / 1us;
  return forfeit;
}

}  // namespace snakeladder
