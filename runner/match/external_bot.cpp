#include "runner/match/external_bot.hpp"

#include <fmt/format.h>

#include "runner/match/lost_files.hpp"
#include "runner/match/silence.hpp"

namespace snakeladder {
namespace {

using namespace std::chrono_literals;

// Looking at a bot's files costs a good part of the shortest matches, so it is done at most this
// often. A forfeit always brings a look.
constexpr Duration time_between_looks_at_files = 2ms;

std::unique_ptr<BotProcess> process_for(const Contestant& bot, std::uint32_t seed,
                                        const MatchSettings& settings, Launcher& launcher,
                                        IdleBots* idle) {
  std::unique_ptr<BotProcess> process =
      idle != nullptr ? idle->take(IdleBots::key_of(bot)) : nullptr;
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
  process->next_look_at_roots = now + time_between_looks_at_files;
  return process;
}

std::string match_line_for(const Contestant& bot, std::uint32_t seed,
                           const MatchSettings& settings) {
  if (!bot.options.keep_alive) {
    return {};
  }
  const Params& params = bot.options.params;
  return fmt::format("match seed={} max_ticks={} move_ms={}{}{}\n", seed, settings.rules.max_ticks,
                     bot.move_ms(settings.limits), params.empty() ? "" : " ",
                     params_text(params, " "));
}

}  // namespace

ExternalBot::ExternalBot(const Contestant& contestant, std::uint32_t seed,
                         const MatchSettings& settings, const WorkerContext& worker, Tap* tap,
                         bool afresh)
    : contestant_(contestant),
      match_line_(match_line_for(contestant, seed, settings)),
      idle_(contestant.options.keep_alive ? worker.idle : nullptr),
      process_(process_for(contestant, seed, settings, worker.launcher, afresh ? nullptr : idle_)),
      time_in_earlier_matches_(process_->census.processor_time().total()),
      connection_(*process_->child, process_->errors_alarm,
                  MoveStream(contestant.sees_ferret, contestant.algorithm, process_->encoding), tap,
                  settings.keep_logs != KeepLogs::none),
      timer_(process_->census, settings.limits, contestant.move_ms(settings.limits), worker.cores,
             worker.load, tap),
      pause_(process_->census) {
  if (process_->matches_played > 0) {
    resumption_.emplace(*process_, connection_, *idle_, contestant);
  }
}

std::string ExternalBot::open_match() {
  if (resumption_) {
    resumption_->note_first_board();
  }
  return match_line_;
}

void ExternalBot::ask(int tick, Clock::time_point now) {
  if (first_tick_ == 0) {
    first_tick_ = tick;
  }
  if (tick == first_tick_ + 1 && idle_ != nullptr && process_->matches_played == 0) {
    process_->note_first_move();
  }
  timer_.start_move(tick, tick == first_tick_, now);
  pause_.end(now);
  move_.reset();
  connection_.begin_tick(tick);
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
    ask(first_tick_, now);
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
    judge_missing_move();
  } else if (!leaving_) {
    judge_move();
  }
}

void ExternalBot::judge_missing_move() {
  if (connection_.moves().flooded()) {
    give_up_if(Forfeit{ForfeitReason::flooded_output, 0, MoveStream::most_skipped_in_a_tick});
  } else if (connection_.output_ended()) {
    // Between two matches the cause does not matter, since the process is only replaced.
    const bool is_between_matches = leaving_ || resumption_;
    give_up_if(is_between_matches ? Forfeit{ForfeitReason::closed_output}
                                  : explain_silence(*process_, contestant_.name));
    connection_.drain_errors();
  }
}

void ExternalBot::judge_move() {
  timer_.report_move();
  if (timer_.could_be_late()) {
    const Clock::time_point now = Clock::now();
    process_->census.take();
    // Its memory is checked by the same census, which spares a later one.
    give_up_if(process_->check_memory(now));
    if (!forfeit_) {
      give_up_if(timer_.stop(now));
    }
  }
  if (resumption_ && !forfeit_) {
    resumption_->note_first_move();
  }
}

Order ExternalBot::order(Command current) const {
  return {command_after(current, move_.value_or('.')), connection_.moves().algorithm(),
          forfeit_ ? forfeit_->death() : Death::none};
}

Clock::time_point ExternalBot::next_look() const {
  if (forfeit_) {
    return Clock::time_point::max();
  }
  if (timer_.awaits_verdict()) {
    return timer_.next_look();
  }
  return std::min(thinking() ? timer_.next_look() : Clock::time_point::max(),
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
  const bool may_pause = others_are_slow && !thinking() && pause_.is_due(now);
  if (forfeit_ || (now < next_look() && !may_pause)) {
    return;
  }
  if (timer_.awaits_verdict()) {
    give_up_if(timer_.give_verdict());
    return;
  }
  now = Clock::now();
  process_->census.take();
  give_up_if(process_->check_memory(now));
  if (may_pause && !forfeit_) {
    pause_.begin_if_computing(now);
  }
  // A bot that is asleep because it has just answered owes nothing for that.
  collect(true);
  if (move_is_awaited() && now >= timer_.next_look()) {
    give_up_if(timer_.look(now, connection_.take_blocked_mark()));
  }
}

void ExternalBot::give_up_if(const std::optional<Forfeit>& forfeit) {
  if (!forfeit) {
    return;
  }
  forfeit_ = timer_.with_charge(*forfeit);
  process_->child->ask_to_end();
  if (resumption_) {
    resumption_->note_failure(*forfeit_);
  }
}

void ExternalBot::leave(Clock::time_point now) {
  if (idle_ == nullptr || forfeit_ || !connection_.moves().encoding() || !connection_.listening()) {
    process_->child->ask_to_end();
    return;
  }
  leaving_ = true;
  pause_.end(now);
  move_.reset();
  connection_.send_end();
  timer_.start_wait_for_ready(now);
}

ProcessReport ExternalBot::end() {
  ProcessReport report;
  const Clock::time_point now = Clock::now();
  const Duration match_took = now - began_at_;
  const bool is_kept = leaving_ && !forfeit_ && !connection_.has_unsent() &&
                       process_->is_fit_to_keep(now, match_took);
  if (leaving_) {
    report.unready = forfeit_;
  } else {
    report.forfeit = forfeit_;
  }

  // The censuses may have seen children that nobody waited for, whose time the ending lacks.
  const Duration ended_with = is_kept ? Duration() : process_->child->end().processor_time;
  report.processor_time =
      std::max(ended_with, process_->census.processor_time().total()) - time_in_earlier_matches_;
  connection_.drain_errors();
  if (!is_kept) {
    connection_.drain_output();
  }
  report.last_errors = forfeit_ ? connection_.last_errors() : "";
  if (!is_kept || match_took > time_between_looks_at_files || contestant_.has_read_files()) {
    std::optional<Failure> failure;
    if (report.forfeit) {
      failure = {*report.forfeit, timer_.tick(), report.last_errors};
    }
    require_files_after_match(contestant_, *process_, failure);
  }
  report.metrics = connection_.metrics();
  report.log = connection_.take_log();
  if (is_kept) {
    keep_process();
  }
  return report;
}

void ExternalBot::keep_process() {
  if (process_->matches_played == 0) {
    process_->encoding = connection_.moves().encoding();
    process_->first_answer = connection_.moves().first_answer();
  }
  ++process_->matches_played;
  process_->wrote_after_ready = connection_.has_unread_text();
  idle_->put(IdleBots::key_of(contestant_), std::move(process_));
}

}  // namespace snakeladder
