#include "runner/match/external_bot.hpp"

#include <fmt/core.h>

#include <cstring>
#include <thread>

#include "runner/process/host_namespaces.hpp"
#include "runner/process/interrupts.hpp"

namespace snakeladder {
namespace {

using namespace std::chrono_literals;
using std::chrono::milliseconds;

constexpr Duration least_look_interval = 4ms;

// The next look comes before a bot that fills memory at 16 GB a second could use up its room.
Duration time_to_fill(std::int64_t bytes) {
  return std::clamp<Duration>(Duration(bytes / 16), least_look_interval, 250ms);
}

// How runtimes say that the kernel's backstop refused them memory.
bool tells_of_no_memory(std::string_view errors) {
  constexpr std::array<std::string_view, 6> phrases{"MemoryError",
                                                    "bad_alloc",
                                                    "memory allocation of",
                                                    "ut of memory",
                                                    "Cannot allocate memory",
                                                    "allocation failed"};
  return std::ranges::any_of(
      phrases, [&](std::string_view phrase) { return errors.find(phrase) != std::string::npos; });
}

// A shell or a runtime that catches a signal exits with 128 more than its number.
bool looks_like_a_shutdown(const Ending& ending) {
  const int signal = ending.signal != 0 ? ending.signal : ending.exit_code - 128;
  return signal == SIGTERM || signal == SIGKILL || signal == SIGINT || signal == SIGHUP;
}

}  // namespace

ExternalBot::ExternalBot(const Contestant& contestant, std::uint32_t seed,
                         const MatchSettings& settings, const Venue& venue, Tap* tap)
    : limits_(settings.limits),
      sees_ferret_(contestant.sees_ferret),
      confined_(venue.launcher.confines()),
      cores_(venue.cores),
      tap_(tap),
      child_(venue.launcher.start(
          contestant.program, limits_.in_play(),
          {fmt::format("SNAKELADDER_SEED={}", seed),
           fmt::format("SNAKELADDER_MOVE_MS={}", limits_.move_ms),
           fmt::format("SNAKELADDER_MAX_TICKS={}", settings.rules.max_ticks)})),
      connection_(*child_, MoveStream(contestant.sees_ferret, contestant.algorithm), tap),
      census_(child_->keeper()),
      clock_(venue.cores, venue.load),
      next_memory_look_(confined_ ? Clock::now() + time_to_fill(limits_.in_play().memory_bytes)
                                  : Clock::time_point::max()) {}

void ExternalBot::ask(int tick, Clock::time_point now) {
  const bool measured = tick == 1 || needs_baseline(tick, now - asked_at_);
  if (std::exchange(paused_, false)) {
    census_.signal_all(SIGCONT);
    next_pause_look_ = now;
  }
  tick_ = tick;
  asked_at_ = now;
  move_.reset();
  slow_ = false;
  connection_.begin_tick(tick);
  clock_.start(now, milliseconds(tick == 1 ? limits_.startup_ms : limits_.move_ms),
               measured ? &census_.processor_time() : nullptr);
}

// After a long tick the next look may come late too: the machine is loaded, or the runner queues
// behind the bot's many threads. Then the bot's time is read before its board, and if the time was
// the bot's own, before every board from now on.
bool ExternalBot::needs_baseline(int tick, Duration last_tick) {
  const Duration budget = milliseconds(limits_.move_ms);
  if (!watched_ && 2 * last_tick * cores_ <= budget) {
    return false;
  }
  census_.take();
  const Duration time = census_.processor_time().total();
  const Duration used = time - std::exchange(time_at_baseline_, time);
  const int ticks = tick - std::exchange(tick_of_baseline_, tick);
  // The first reading includes its start-up.
  watched_ = watched_ || (ticks < tick && 4 * used > budget);
  return true;
}

void ExternalBot::collect(bool read_pipe) {
  if (!thinking()) {
    return;
  }
  move_ = connection_.take_move(read_pipe);
  if (!move_) {
    if (connection_.moves().flooded()) {
      give_up(Death::output, "wrote over 1 MiB without a move");
    } else if (connection_.output_ended()) {
      explain_silence();
    }
    return;
  }
  if (tap_ != nullptr) {
    tap_->moved(tick_, Clock::now() - asked_at_);
    connection_.drain_errors();
  }
  if (clock_.measuring() && clock_.could_be_overdue(Clock::now())) {
    census_.take();
    clock_.stop(census_);
    if (clock_.overdue()) {
      give_up(Death::timeout, "moved too late");
    }
  }
}

Order ExternalBot::order(Command current) const {
  return {command_after(current, move_.value_or('.')), connection_.moves().algorithm(), forfeit_};
}

Clock::time_point ExternalBot::next_look() const {
  if (forfeit_ != Death::none) {
    return Clock::time_point::max();
  }
  return thinking() ? std::min(clock_.next_look(), next_memory_look_) : next_memory_look_;
}

void ExternalBot::look(Clock::time_point now, bool others_are_slow) {
  const bool may_pause = others_are_slow && !thinking() && now >= next_pause_look_;
  if (forfeit_ != Death::none || (now < next_look() && !may_pause)) {
    return;
  }
  census_.take();
  now = Clock::now();
  check_memory(now);
  if (may_pause && forfeit_ == Death::none) {
    if (census_.runnable()) {
      census_.signal_all(SIGSTOP);
      paused_ = true;
    }
    // A paused bot can have a timer wake it. One that rests between moves seldom needs a look.
    next_pause_look_ = now + (paused_ ? 25ms : 250ms);
  }
  // A bot that is asleep because it has just answered owes nothing for that.
  collect(true);
  if (thinking() && now >= clock_.next_look()) {
    slow_ = true;
    clock_.look(census_, now, connection_.was_blocked());
    if (clock_.overdue()) {
      give_up(Death::timeout, census_.runnable() ? "still computing when its time was up"
                                                 : "asleep or blocked when its time was up");
    }
  }
}

// Filling memory takes processor time, so a bot that has used little since the last measure is
// spared another. Work that the census missed is caught by one every half second.
void ExternalBot::check_memory(Clock::time_point now) {
  const Duration safe_for = memory_safe_until_ - census_.processor_time().total();
  if (confined_ && safe_for > least_look_interval && now < next_memory_measure_ &&
      census_.threads() <= limits_.processes) {
    next_memory_look_ = now + safe_for;
  }
  if (now < next_memory_look_) {
    return;
  }
  const std::int64_t limit = limits_.in_play().memory_bytes;
  const std::int64_t held = child_->bytes_held(census_, limit);
  next_memory_look_ = now + time_to_fill(limit - held);
  next_memory_measure_ = now + 500ms;
  memory_safe_until_ = census_.processor_time().total() + time_to_fill(limit - held);
  if (held > limit) {
    give_up(Death::memory,
            fmt::format("held over {} MiB in memory and scratch files", limits_.memory_mb));
  } else if (census_.threads() > limits_.processes) {
    give_up(Death::memory, fmt::format("had over {} processes and threads", limits_.processes));
  }
}

void ExternalBot::give_up(Death cause, std::string how) {
  forfeit_ = cause;
  how_ = std::move(how);
  child_->ask_to_end();
}

void ExternalBot::explain_silence() {
  // Pipes close before the exit status is there to read.
  census_.take();
  const bool exited = census_.exiting() && child_->ends_within(2s);
  const bool scratch_is_full = child_->scratch_bytes() >= limits_.in_play().memory_bytes;
  const Ending ending = child_->end();
  connection_.drain_errors();
  if (!exited && !ending.by_itself) {
    give_up(Death::exit, "closed its output");
    return;
  }
  if (looks_like_a_shutdown(ending)) {
    // Slurm and systemd signal every process of a job, and the runner may not be the first.
    std::this_thread::sleep_for(100ms);
    if (interrupt_arrived()) {
      throw Interrupted();
    }
    if (host_ran_out_of_memory()) {
      throw std::system_error(ENOMEM, std::generic_category(), "the kernel killed a bot");
    }
  }
  const bool failed = ending.signal != 0 || ending.exit_code != 0;
  if (failed && confined_ && (scratch_is_full || tells_of_no_memory(connection_.last_errors()))) {
    give_up(Death::memory, "ended after it was refused memory or scratch space");
  } else if (ending.signal != 0) {
    const char* name = sigabbrev_np(ending.signal);
    give_up(Death::crash, name != nullptr ? fmt::format("ended by SIG{}", name)
                                          : fmt::format("ended by signal {}", ending.signal));
  } else {
    give_up(Death::exit, fmt::format("exited with status {}", ending.exit_code));
  }
}

Epilogue ExternalBot::end() {
  const Ending ending = child_->end();
  if (forfeit_ != Death::none || tap_ != nullptr) {
    connection_.drain_errors();
  }
  connection_.drain_output();
  // The looks may have seen children that nobody waited for.
  return {std::max(ending.processor_time, census_.processor_time().total()),
          forfeit_ != Death::none ? connection_.last_errors() : "", how_};
}

}  // namespace snakeladder
