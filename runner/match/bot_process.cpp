#include "runner/match/bot_process.hpp"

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
      allowance_(allowance_in_play(limits)),
      confined_(confined),
      next_memory_look_(confined ? Clock::now() + time_to_fill(allowance_.memory_bytes)
                                 : Clock::time_point::max()) {}

// Filling memory takes processor time, so a bot that has used little since the last measure is
// spared another. It is still measured every half second, in case the census missed some work.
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

void BotProcess::measure_holdings() {
  bytes_held_ = child->bytes_held(census, allowance_.memory_bytes);
  leaks_.measure(*child, census, allowance_, bytes_held_);
}

void BotProcess::note_first_move() {
  census.take();
  measure_holdings();
}

bool BotProcess::has_room_left() {
  measure_holdings();
  return !confined_ || leaks_.has_room_left();
}

void BotProcess::look_for_rest() {
  census.take();
  find_rest_since_census();
}

// If it has run since the census, one thread may have started or woken another unseen.
void BotProcess::find_rest_since_census() {
  const Census::Rest found =
      census.runnable() ? Census::Rest::busy : census.rest(child->uid_to_look_as());
  rest_ = census.has_run() ? Census::Rest::busy : found;
}

// Glances at the bot, and finds whether it waits for input. The glance comes last, so that it shows
// a thread that was started just before the bot came to rest.
bool BotProcess::looks_unchanged() {
  census.take_times();
  if (rest_ != Census::Rest::dozing) {
    rest_ = census.rest(child->uid_to_look_as());
    // Threads are looked at one after another, so one may have woken another unseen.
    if (census.threads() > 1 && census.has_run()) {
      rest_ = Census::Rest::busy;
    }
  }
  std::string glance = census.glance() + std::to_string(child->scratch_files());
  const bool is_same = glance == last_glance_;
  last_glance_ = std::move(glance);
  return is_same;
}

bool BotProcess::is_fit_to_keep(Clock::time_point now, Duration match_took) {
  // A whole census would cost a good part of so short a match, so a glance may stand in for it.
  if (match_took < 2ms) {
    const bool is_unchanged = looks_unchanged();
    if (is_unchanged && now < next_whole_census_) {
      return true;
    }
  }
  census.take();
  if (check_memory(now) || census.exiting() || !has_room_left()) {
    return false;
  }
  // A glance misses some leaks, so it is trusted for longer only while the bot stays as it is.
  time_between_whole_censuses_ =
      leaks_.has_grown() ? Duration()
                         : std::min<Duration>(2 * time_between_whole_censuses_ + 100us, 20ms);
  next_whole_census_ = now + time_between_whole_censuses_;
  // A dozing bot is looked at again before its next match in any case.
  if (rest_ != Census::Rest::dozing) {
    find_rest_since_census();
  }
  return true;
}

}  // namespace snakeladder
