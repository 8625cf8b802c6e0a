#include "runner/match/external_bot.hpp"

#include <fmt/format.h>

#include <thread>

#include "runner/base/console.hpp"
#include "runner/base/interrupts.hpp"
#include "runner/match/lost_files.hpp"
#include "runner/sandbox/environment.hpp"
#include "runner/sandbox/host_shortage.hpp"
#include "runner/sandbox/host_stalls.hpp"

namespace snakeladder {
namespace {

using namespace std::chrono_literals;
using std::chrono::milliseconds;

[[noreturn]] void blame_host(int error, const std::string& what) {
  throw std::system_error(error, std::generic_category(), what);
}

std::unique_ptr<BotProcess> process_for(const Contestant& bot, std::uint32_t seed,
                                        const MatchSettings& settings, Launcher& launcher,
                                        IdleBots* idle) {
  std::unique_ptr<BotProcess> process =
      idle != nullptr ? idle->take(IdleBots::key_of(bot)) : nullptr;
  // Looking at its files before each of the shortest matches would slow them. A forfeit always
  // brings a look.
  const Clock::time_point now = Clock::now();
  if (process && now < process->next_look_at_roots) {
    return process;
  }
  const std::uint64_t roots_identity = require_roots(bot);
  if (!process || process->roots_identity != roots_identity) {
    process = std::make_unique<BotProcess>(start_bot(bot, seed, settings, launcher),
                                           settings.limits, launcher.confines());
    process->roots_identity = roots_identity;
  }
  process->next_look_at_roots = now + 2ms;
  return process;
}

// A shell or a runtime that catches a signal exits with 128 more than its number.
bool looks_like_a_shutdown(const Ending& ending) {
  const int signal = ending.signal != 0 ? ending.signal : ending.exit_code - 128;
  return signal == SIGTERM || signal == SIGKILL || signal == SIGINT || signal == SIGHUP;
}

}  // namespace

ExternalBot::ExternalBot(const Contestant& contestant, std::uint32_t seed,
                         const MatchSettings& settings, const WorkerContext& worker, Tap* tap,
                         bool afresh)
    : contestant_(contestant),
      settings_(settings),
      limits_(settings.limits),
      move_ms_(contestant.options.move_ms.value_or(limits_.move_ms)),
      reserve_(milliseconds(limits_.reserve_ms)),
      seed_(seed),
      idle_(contestant.options.keep_alive ? worker.idle : nullptr),
      confined_(worker.launcher.confines()),
      cores_(worker.cores),
      tap_(tap),
      timed_(tap != nullptr && tap->wants_times()),
      process_(process_for(contestant, seed, settings, worker.launcher, afresh ? nullptr : idle_)),
      resumed_(process_->encoding.has_value()),
      child_(*process_->child),
      census_(process_->census),
      time_before_(census_.processor_time().total()),
      connection_(child_, process_->errors_alarm,
                  MoveStream(contestant.sees_ferret, contestant.algorithm, process_->encoding), tap,
                  settings.keep_logs != KeepLogs::none),
      clock_(worker.cores, worker.load, timed_) {
  if (resumed_) {
    resumption_.emplace(*process_, connection_, *idle_, contestant);
  }
}

std::string ExternalBot::open_match() {
  if (resumption_) {
    resumption_->note_first_board();
  }
  const Params& params = contestant_.options.params;
  return contestant_.options.keep_alive
             ? fmt::format("match seed={} max_ticks={} move_ms={}{}{}\n", seed_,
                           settings_.rules.max_ticks, move_ms_, params.empty() ? "" : " ",
                           params_text(params, " "))
             : "";
}

void ExternalBot::wake(Clock::time_point now) {
  if (std::exchange(paused_, false)) {
    census_.signal_all(SIGCONT);
    next_pause_look_ = now;
  }
}

void ExternalBot::ask(int tick, Clock::time_point now) {
  const bool measured = tick == 1 || needs_baseline(tick, now - asked_at_);
  if (tick == 2 && idle_ != nullptr && !resumed_) {
    process_->note_first_move();
  }
  wake(now);
  reserve_ -= std::min(reserve_, clock_.drawn_from_reserve());
  tick_ = tick;
  asked_at_ = now;
  move_.reset();
  slow_ = false;
  connection_.begin_tick(tick);
  clock_.start(now, milliseconds(tick == 1 ? limits_.startup_ms : move_ms_),
               measured ? &census_.processor_time() : nullptr, tick == 1 ? Duration() : reserve_);
}

// After a long tick the next look may come late too: the machine is loaded, or the runner queues
// behind the bot's many threads. Then the bot's time is read before its board, and if the time was
// the bot's own, before every board from now on.
bool ExternalBot::needs_baseline(int tick, Duration last_tick) {
  const Duration budget = milliseconds(move_ms_);
  if (!watched_ && !timed_ && 2 * last_tick * cores_ <= budget) {
    return false;
  }
  census_.take_unless_idle();
  const Duration time = census_.processor_time().total();
  const Duration used = time - std::exchange(time_at_baseline_, time);
  const int ticks = tick - std::exchange(tick_of_baseline_, tick);
  // The first reading includes its start-up.
  watched_ = watched_ || (ticks < tick && 4 * used > budget);
  return true;
}

std::array<pollfd, 3> ExternalBot::awaited() const {
  if (resumption_ && resumption_->is_settling()) {
    return {{{-1}, {-1}, {-1}}};
  }
  return connection_.awaited(move_is_awaited() && !(resumption_ && resumption_->holds_output()));
}

void ExternalBot::follow_resumption(bool may_have_news) {
  const Clock::time_point now = Clock::now();
  const bool was_settling = resumption_->is_settling();
  if (may_have_news || now >= resumption_->next_look()) {
    resumption_->look(now);
  }
  // The time for its first move begins once it has settled.
  if (was_settling && !resumption_->is_settling()) {
    ask(1, now);
  }
}

void ExternalBot::collect(bool read_pipe) {
  if (!move_is_awaited() || restart()) {
    return;
  }
  if (resumption_ && resumption_->holds_output()) {
    follow_resumption(read_pipe);
    return;
  }
  move_ = connection_.take_move(read_pipe);
  if (!move_) {
    if (connection_.moves().flooded()) {
      give_up(ForfeitReason::flooded_output, 0, MoveStream::most_skipped_in_a_tick);
    } else if (connection_.output_ended()) {
      leaving_ || resumption_ ? give_up(ForfeitReason::closed_output, 0, 0) : explain_silence();
    }
    return;
  }
  if (leaving_) {
    return;
  }
  if (timed_) {
    report_move_time();
  }
  if (clock_.measuring()) {
    stop_clock();
  }
  if (resumption_ && !forfeit_) {
    resumption_->note_first_move();
  }
}

void ExternalBot::stop_clock() {
  if (const Clock::time_point now = Clock::now(); clock_.could_be_overdue(now)) {
    census_.take();
    // It puts off the next look at its memory.
    check_memory(now);
    clock_.stop(census_.processor_time(), now);
    time_out_if_overdue(ForfeitReason::moved_late);
    if (!forfeit_ && !overdue_ && clock_.drawn_from_reserve() > Duration()) {
      clock_.allow_for(longest_stall_since(asked_at_));
    }
  }
}

// By the last census, which was begun then.
MoveClock::Reading ExternalBot::reading(Clock::time_point begun) const {
  const auto asleep = census_.runnable() ? std::nullopt : std::optional(census_.queueing());
  return {census_.processor_time(), asleep, census_.lost_time(), Clock::now() - begun};
}

// With the time since the last look, which the verdict leaves out.
void ExternalBot::report_move_time() {
  const Clock::time_point now = Clock::now();
  census_.take();
  MoveClock last_look = clock_;
  last_look.look(reading(now), now, false);
  tap_->moved(tick_, last_look.charged());
}

Order ExternalBot::order(Command current) const {
  return {command_after(current, move_.value_or('.')), connection_.moves().algorithm(),
          forfeit_ ? forfeit_->death() : Death::none};
}

Clock::time_point ExternalBot::next_look() const {
  if (forfeit_) {
    return Clock::time_point::max();
  }
  if (overdue_) {
    return overdue_->judged_at;
  }
  return std::min(thinking() ? clock_.next_look() : Clock::time_point::max(),
                  process_->next_memory_look());
}

Clock::time_point ExternalBot::next_news() const {
  if (restart()) {
    return {};
  }
  return resumption_ && move_is_awaited() ? std::min(next_look(), resumption_->next_look())
                                          : next_look();
}

void ExternalBot::look(Clock::time_point now, bool others_are_slow) {
  const bool may_pause = others_are_slow && !thinking() && now >= next_pause_look_;
  if (forfeit_ || (now < next_look() && !may_pause)) {
    return;
  }
  if (overdue_) {
    return judge_overdue();
  }
  now = Clock::now();
  census_.take();
  check_memory(now);
  if (may_pause && !forfeit_) {
    if (census_.runnable()) {
      census_.signal_all(SIGSTOP);
      paused_ = true;
    }
    // A paused bot can have a timer wake it. One that rests between moves seldom needs a look.
    next_pause_look_ = now + (paused_ ? 25ms : 250ms);
  }
  // A bot that is asleep because it has just answered owes nothing for that.
  collect(true);
  if (move_is_awaited() && now >= clock_.next_look()) {
    slow_ = true;
    clock_.look(reading(now), now, connection_.was_blocked());
    time_out_if_overdue(census_.runnable() ? ForfeitReason::still_computing
                                           : ForfeitReason::asleep);
  }
}

void ExternalBot::check_memory(Clock::time_point now) {
  if (const std::optional<Forfeit> passed = process_->check_memory(now)) {
    give_up(passed->reason, passed->figure, passed->limit);
  }
}

void ExternalBot::time_out_if_overdue(ForfeitReason reason) {
  if (forfeit_ || !clock_.overdue()) {
    return;
  }
  if (wait_out_stalls()) {
    overdue_ = {reason, Clock::now() + stall_shows_after};
  } else {
    give_up(reason, 0, clock_.limit() / 1us);
  }
}

void ExternalBot::judge_overdue() {
  const ForfeitReason reason = std::exchange(overdue_, std::nullopt).value().reason;
  clock_.allow_for(longest_stall_since(asked_at_));
  if (clock_.overdue()) {
    give_up(reason, 0, clock_.limit() / 1us);
  }
}

void ExternalBot::give_up(ForfeitReason reason, std::int64_t figure, std::int64_t limit) {
  forfeit_ = {reason, figure, limit, clock_.worked() / 1us, clock_.slept() / 1us};
  child_.ask_to_end();
  if (resumption_) {
    resumption_->note_failure(*forfeit_);
  }
}

void ExternalBot::explain_silence() {
  // Pipes close before the exit status is there to read.
  census_.take();
  const bool exited = census_.exiting() && child_.ends_within(2s);
  const bool scratch_is_full = child_.scratch_bytes() >= allowance_in_play(limits_).memory_bytes;
  const bool disk_is_full = child_.scratch_disk_is_full();
  const Ending ending = child_.end();
  connection_.drain_errors();
  if (!exited && !ending.by_itself) {
    give_up(ForfeitReason::closed_output, 0, 0);
    return;
  }
  if (looks_like_a_shutdown(ending)) {
    // Slurm and systemd signal every process of a job, and the runner may not be the first.
    std::this_thread::sleep_for(100ms);
    if (interrupt_arrived()) {
      throw Interrupted();
    }
    if (host_ran_out_of_memory()) {
      blame_host(ENOMEM, "the kernel killed a bot");
    }
  }
  if (ending.signal == 0 && ending.exit_code == 0) {
    give_up(ForfeitReason::exited, 0, 0);
  } else {
    explain_failure(ending, scratch_is_full, disk_is_full);
  }
}

// A bot can write what it likes, so only what the runner has measured decides.
void ExternalBot::explain_failure(const Ending& ending, bool scratch_is_full, bool disk_is_full) {
  if (host_ran_out_of_processes()) {
    blame_host(EAGAIN, fmt::format("the host refused {} a process", contestant_.name));
  }
  if (disk_is_full) {
    blame_host(ENOSPC,
               fmt::format("the disk had no room for {}'s scratch files", contestant_.name));
  }
  if (inherited_limit(RLIMIT_AS) != RLIM_INFINITY) {
    static std::once_flag warned;
    std::call_once(warned, [&] {
      say("warning: {} failed under a hard `ulimit -v`. That leaves room for memory_mb, but a "
          "runtime that reserves far more cannot start",
          contestant_.name);
    });
  }
  if (confined_ && scratch_is_full) {
    const std::int64_t limit = allowance_in_play(limits_).memory_bytes;
    give_up(ForfeitReason::held_memory, limit, limit);
  } else if (ending.signal != 0) {
    give_up(ForfeitReason::signalled, ending.signal, 0);
  } else {
    give_up(ForfeitReason::exited, ending.exit_code, 0);
  }
}

void ExternalBot::leave(Clock::time_point now) {
  if (idle_ == nullptr || forfeit_ || !connection_.moves().encoding() || !connection_.listening()) {
    child_.ask_to_end();
    return;
  }
  leaving_ = true;
  asked_at_ = now;
  wake(now);
  move_.reset();
  slow_ = false;
  connection_.send_end();
  clock_.start(now, milliseconds(std::max(move_ms_, least_ready_ms)), nullptr);
}

ProcessReport ExternalBot::end() {
  ProcessReport report;
  const Clock::time_point now = Clock::now();
  const bool is_kept = leaving_ && !forfeit_ && !connection_.has_unsent() &&
                       process_->is_fit_to_keep(now, now - began_at_);
  if (leaving_) {
    report.unready = std::exchange(forfeit_, std::nullopt);
  }
  // The looks may have seen children that nobody waited for.
  const Duration ended_with = is_kept ? Duration() : child_.end().processor_time;
  report.processor_time = std::max(ended_with, census_.processor_time().total()) - time_before_;
  connection_.drain_errors();
  if (!is_kept) {
    connection_.drain_output();
  }
  require_same_read_files(contestant_, *process_);
  // After a short match, the look that begins a later one is soon enough.
  if (!is_kept || now - began_at_ > 2ms) {
    require_files_after_match(contestant_, *process_, forfeit_);
  }
  report.forfeit = forfeit_;
  report.last_errors = forfeit_ || report.unready ? connection_.last_errors() : "";
  report.metrics = connection_.metrics();
  report.log = connection_.take_log();
  if (is_kept) {
    ++process_->matches_played;
    process_->wrote_after_ready = connection_.has_unread_text();
    if (!resumed_) {
      process_->encoding = connection_.moves().encoding();
      process_->first_answer = connection_.moves().first_answer();
    }
    idle_->put(IdleBots::key_of(contestant_), std::move(process_));
  }
  return report;
}

}  // namespace snakeladder
