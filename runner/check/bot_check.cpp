#include "runner/check/bot_check.hpp"

#include <unistd.h>

#include <utility>

#include "engine/frame.hpp"
#include "runner/base/console.hpp"
#include "runner/base/strings.hpp"
#include "runner/check/kept_check.hpp"
#include "runner/check/output_check.hpp"
#include "runner/check/refusals.hpp"
#include "runner/check/sanitizers.hpp"
#include "runner/match/match.hpp"

namespace snakeladder {
namespace {

using namespace std::chrono_literals;

constexpr int matches_tried = 3;
constexpr int most_ticks = 200;

std::string describe_times(const Recording& recording, const Limits& limits) {
  std::vector<double> times = recording.milliseconds;
  std::string text = fmt::format("start-up was charged {:.1f} ms of startup_ms = {}", times.front(),
                                 limits.startup_ms);
  times.erase(times.begin());
  std::ranges::sort(times);
  if (!times.empty()) {
    text += fmt::format(
        "; {} were charged a median of {:.1f} ms and at most {:.1f} ms, of move_ms = {}",
        counted(std::ssize(times), "move"), times[times.size() / 2], times.back(), limits.move_ms);
  }
  return text;
}

class BotChecker {
 public:
  BotChecker(Contestant contestant, const Config& config, const Sandbox& sandbox)
      : contestant_(std::move(contestant)),
        config_(config),
        sandbox_(sandbox),
        launcher_(sandbox, Purpose::play) {}

  Findings check() {
    MatchSettings settings = config_.match;
    // The bot's own limit becomes the match's, where explain_timeout can widen it.
    settings.limits.move_ms =
        std::exchange(contestant_.options.move_ms, {}).value_or(settings.limits.move_ms);
    settings.rules.max_ticks = std::min(settings.rules.max_ticks, most_ticks);
    // The findings are about the first match that the bot forfeits, or else about its longest.
    std::unique_ptr<Recording> shown;
    std::uint64_t seed = 1;
    for (; seed <= matches_tried; ++seed) {
      auto recording = play(settings, seed);
      const bool forfeited = is_forfeit(recording->score.death);
      if (!shown || forfeited || recording->milliseconds.size() > shown->milliseconds.size()) {
        shown = std::move(recording);
      }
      if (forfeited) {
        break;
      }
    }
    check_output(*shown, contestant_.sees_ferret, findings_);
    look_for_unknown_params();
    look_for_shell_syntax();
    if (shown->report.last_errors.find('\r') != std::string::npos) {
      findings_.remarks.emplace_back(
          "if a shell script is saved with Windows line ends, each line gains a \\x0d");
    }
    if (shown->score.death == Death::timeout) {
      explain_timeout(*shown, settings, seed);
    } else if (is_forfeit(shown->score.death)) {
      explain_forfeit(*shown);
    } else {
      findings_.remarks.push_back(describe_times(*shown, settings.limits));
    }
    if (auto advice = explain_sanitizer(*shown, contestant_, config_, sandbox_)) {
      findings_.problems.push_back(std::move(*advice));
    }
    if (auto finding = sanitizers_finding(shown->errors + '\n' + shown->report.last_errors)) {
      findings_.remarks.push_back(std::move(*finding));
    }
    explain_refusals(shown->errors + '\n' + shown->report.last_errors, contestant_, config_,
                     sandbox_, findings_);
    if (contestant_.options.keep_alive && !is_forfeit(shown->score.death)) {
      check_kept_bot(contestant_, settings, launcher_, findings_);
    } else if (contestant_.options.keep_alive && shown->score.died_at == 1) {
      findings_.remarks.emplace_back(
          "with keep_alive, a line such as `match seed=7 max_ticks=1000 move_ms=100` comes before "
          "the width");
    }
    return findings_;
  }

 private:
  std::unique_ptr<Recording> play(const MatchSettings& settings, std::uint64_t seed) {
    const std::vector<const Contestant*> seats = table_to_try(contestant_, settings.rules);
    auto recording = std::make_unique<Recording>();
    MatchResult result = play_match(seats, seed, settings, worker_for_one_match(launcher_, 1),
                                    {.taps = {recording.get(), nullptr}});
    recording->score = result.scores.front();
    recording->report = std::move(result.reports.front());
    return recording;
  }

  void look_for_shell_syntax() {
    if (std::ranges::any_of(contestant_.program.arguments, [](std::string_view word) {
          return word == "&&" || word == "|" || word.starts_with("2>") || word.starts_with('>');
        })) {
      findings_.remarks.emplace_back(
          "its command runs without a shell, so &&, | and > are plain arguments");
    }
  }

  void look_for_unknown_params() {
    const Params& params = contestant_.options.params;
    if (params.empty()) {
      return;
    }
    for (const std::string& typed : contestant_.program.arguments) {
      const std::string word = with_params_filled_in(typed, params);
      const std::size_t open = word.find('{');
      const std::size_t close = word.find('}', open);
      if (close != std::string::npos &&
          why_param_name_is_bad(word.substr(open + 1, close - open - 1)).empty()) {
        findings_.remarks.push_back(
            fmt::format("{} in its command names no parameter, so it is passed as it is",
                        word.substr(open, close + 1 - open)));
      }
    }
  }

  void explain_forfeit(const Recording& recording) {
    const bool before_handshake = recording.output.empty();
    const Forfeit forfeit = recording.forfeit();
    const bool failed = forfeit.reason == ForfeitReason::signalled ||
                        (forfeit.reason == ForfeitReason::exited && forfeit.figure != 0);
    findings_.problems.push_back(
        fmt::format("{}it {} in tick {}{} (stored as {}{}){}{}", failed ? "it crashed: " : "",
                    describe(forfeit), recording.score.died_at,
                    before_handshake ? ", with no handshake" : "", name(recording.score.death),
                    recording.score.death == Death::memory ? "; see memory_mb and processes" : "",
                    recording.errors.empty() ? "" : "; its stderr ends",
                    quoted_tail(recording.report.last_errors)));
  }

  // Given far more time, a slow bot moves and a stuck one does not.
  void explain_timeout(const Recording& recording, MatchSettings settings, std::uint64_t seed) {
    const int tick = recording.score.died_at;
    const Limits limits = settings.limits;
    const bool may_be_buffered =
        tick == 1 && recording.forfeit().reason != ForfeitReason::moved_late;
    if (may_be_buffered && writes_more_when_input_ends(recording)) {
      findings_.problems.push_back(fmt::format(
          "{}: its output came only when its input was closed. Either it is not flushed (flush "
          "stdout after the handshake and after every move), or the bot reads too much first "
          "(write the handshake at once, and move at the empty line after each board)",
          recording.output.empty() ? "no handshake, output not flushed"
                                   : "no move, output not flushed"));
      return;
    }
    settings.limits.move_ms = std::min(limits.move_ms, 100'000) * 5 + 2000;
    settings.limits.startup_ms += std::min(limits.startup_ms + 2000, 3000);
    settings.rules.max_ticks = std::min(settings.rules.max_ticks, tick + 2);
    const auto patient = play(settings, seed);
    if (std::ssize(patient->milliseconds) >= tick) {
      findings_.problems.push_back(fmt::format(
          "too slow: timeout in tick {}. Given more time, {}; it used {:.0f} ms of processor time, "
          "in which all of its threads count",
          tick, describe_times(*patient, limits),
          std::chrono::duration<double, std::milli>(patient->report.processor_time).count()));
      return;
    }
    const bool asleep = patient->forfeit().reason == ForfeitReason::asleep;
    findings_.problems.push_back(
        fmt::format("{} in tick {}, even given {} ms: {}{}",
                    recording.output.empty() ? "no handshake" : "no move", tick,
                    tick == 1 ? settings.limits.startup_ms : settings.limits.move_ms,
                    asleep ? "it is waiting. Is its output not flushed, or does it read past the "
                             "empty line that ends a board?"
                           : "it is too slow, or in a loop that never ends",
                    quoted_tail(patient->report.last_errors)));
  }

  // A program's buffers are written when it exits. One that is only slow writes before that.
  bool writes_more_when_input_ends(const Recording& recording) {
    if (recording.forfeit().reason != ForfeitReason::asleep) {
      return false;
    }
    const Game game = Game::start(config_.match.rules, 1, 1);
    const auto child = start_bot(contestant_, 1, config_.match, launcher_);
    const std::string board = fmt::format(
        "{}\n{}\n{}{}\n\n", game.geometry().width(), game.geometry().height(),
        contestant_.sees_ferret ? "ferret 0 0 -1 0 0\n" : "", joined(draw_rows(game, 0), "\n"));
    std::array<char, 4096> buffer{};
    const auto bytes_written = [&] {
      return std::max<ssize_t>(0, read(child->output.get(), buffer.data(), buffer.size()));
    };
    // A bot gets its first board only after its handshake.
    if (!recording.output.empty()) {
      const ssize_t sent = write(child->input.get(), board.data(), board.size());
      if (sent < 0) {
        return false;
      }
    }
    child->ends_within(700ms);
    const ssize_t before = bytes_written();
    child->input.close();
    return child->ends_within(300ms) && before <= std::ssize(recording.output) &&
           bytes_written() > 0;
  }

  Contestant contestant_;
  const Config& config_;
  const Sandbox& sandbox_;
  Launcher launcher_;
  Findings findings_;
};

}  // namespace

Findings check_bot(const Contestant& contestant, const Config& config, const Sandbox& sandbox) {
  return contestant.builtin ? Findings{{}, {"it is built in"}}
                            : BotChecker(contestant, config, sandbox).check();
}

}  // namespace snakeladder
