#include "runner/match/bot_process.hpp"

#include "runner/sandbox/environment.hpp"

namespace snakeladder {
namespace {

using namespace std::chrono_literals;

constexpr Duration least_look_interval = 4ms;

// The next look comes before a bot that fills memory at 16 GB a second could use up its room.
Duration time_to_fill(std::int64_t bytes) {
  return std::clamp<Duration>(Duration(bytes / 16), least_look_interval, 250ms);
}

}  // namespace

BotProcess::BotProcess(std::unique_ptr<Child> started, const Limits& limits, bool confined)
    : child(std::move(started)),
      census(child->keeper()),
      allowance_(limits.in_play()),
      confined_(confined),
      next_memory_look_(confined ? Clock::now() + time_to_fill(allowance_.memory_bytes)
                                 : Clock::time_point::max()) {}

// Filling memory takes processor time, so a bot that has used little since the last measure is
// spared another. Work that the census missed is caught by one every half second.
std::optional<Forfeit> BotProcess::check_memory(Clock::time_point now) {
  const auto [limit, most_threads] = allowance_;
  const Duration safe_for = memory_safe_until_ - census.processor_time().total();
  if (confined_ && safe_for > least_look_interval && now < next_memory_measure_ &&
      census.threads() <= most_threads) {
    next_memory_look_ = now + safe_for;
  }
  if (now < next_memory_look_) {
    return std::nullopt;
  }
  bytes_held_ = child->bytes_held(census, limit);
  next_memory_look_ = now + time_to_fill(limit - bytes_held_);
  next_memory_measure_ = now + 500ms;
  memory_safe_until_ = census.processor_time().total() + time_to_fill(limit - bytes_held_);
  if (bytes_held_ > limit) {
    return Forfeit{ForfeitReason::held_memory, bytes_held_, limit};
  }
  if (census.threads() > most_threads) {
    return Forfeit{ForfeitReason::too_many_processes, census.threads(), most_threads};
  }
  return std::nullopt;
}

BotProcess::Holdings BotProcess::measure_holdings() {
  bytes_held_ = child->bytes_held(census, allowance_.memory_bytes);
  return {bytes_held_, census.threads(), census.descriptors()};
}

void BotProcess::note_first_move() {
  census.take();
  after_first_move_ = measure_holdings();
}

bool BotProcess::is_fit_to_keep(Clock::time_point now, Duration match_took) {
  // A whole census would cost a good part of so short a match, in which little can have happened.
  if (match_took < 2ms && now < next_whole_census_) {
    census.take_times();
    return true;
  }
  next_whole_census_ = now + 20ms;
  census.take();
  if (check_memory(now) || census.exiting()) {
    return false;
  }
  const Holdings held = measure_holdings();
  const Holdings first = after_first_move_.value_or(held);
  after_first_move_ = first;
  // A leak could use up the room within that pause.
  if (held.threads > first.threads || held.descriptors > first.descriptors) {
    next_whole_census_ = now;
  }
  return !confined_ || (2 * held.bytes <= allowance_.memory_bytes + first.bytes &&
                        2 * held.threads <= allowance_.threads + first.threads &&
                        2 * held.descriptors <= int{descriptors_in_play} + first.descriptors);
}

}  // namespace snakeladder
