#include "runner/check/kept_check.hpp"

#include "runner/base/console.hpp"
#include "runner/base/strings.hpp"
#include "runner/check/recording.hpp"
#include "runner/match/lone_worker.hpp"

namespace snakeladder {
namespace {

std::string why_unready(const Forfeit& unready) {
  if (unready.death() == Death::timeout) {
    return fmt::format(
        "it did not say `ready` within {} ms. After the line `end`, write the line `ready`, and "
        "flush",
        unready.limit / 1000);
  }
  return fmt::format(
      "it {} instead of saying `ready`. After the line `end`, it must say so and wait for the next "
      "line `match`",
      unready.reason == ForfeitReason::closed_output ? "ended" : describe(unready));
}

std::string why_restarted(Restart restart) {
  if (restart == Restart::stray_output) {
    return "it seems to write after `ready`: later, or into a buffer that comes out with its next "
           "first move. It is started afresh when that happens. Make `ready` its last output of a "
           "match";
  }
  if (restart == Restart::restless) {
    return "it said `ready`, but did not wait for input within startup_ms, so it is started afresh "
           "for each match. After `ready`, let all its threads rest, and block in reading stdin";
  }
  return "it said `ready`, but made no move in its next match. That begins with a line `match`, "
         "and then the width and the height again, with no new handshake";
}

}  // namespace

void check_kept_bot(const Contestant& contestant, const MatchSettings& settings, Launcher& launcher,
                    Findings& findings) {
  const std::vector<const Contestant*> seats = table_to_try(contestant, settings.rules);
  LoneWorker worker(launcher, 1);
  const auto moves_when_started_afresh = [&] {
    return play_match(seats, 2, settings, worker_for_one_match(launcher, 1)).replay;
  };
  const auto problem = [&](const std::string& what, const ProcessReport& report) {
    findings.problems.push_back(
        fmt::format("keep_alive: {}{}", what, quoted_tail(report.last_errors)));
  };

  std::string kept_moves;
  for (const std::uint64_t seed : {1, 2}) {
    MatchResult result = worker.play(seats, seed, settings);
    const ProcessReport& report = result.reports.front();
    if (report.unready) {
      return problem(why_unready(*report.unready) + "; it is started afresh for each match",
                     report);
    }
    if (report.started_again) {
      return problem(why_restarted(*report.started_again), report);
    }
    if (report.forfeit) {
      return problem(fmt::format("in its match number {} it {}", seed, describe(*report.forfeit)),
                     report);
    }
    kept_moves = std::move(result.replay);
  }
  // A bot that goes by chance or by its clock never plays the same twice, and is not at fault.
  const std::string fresh_moves = moves_when_started_afresh();
  if (fresh_moves != kept_moves && fresh_moves == moves_when_started_afresh()) {
    findings.remarks.emplace_back(
        "keep_alive: it plays a match differently after another one. Does it forget the last at "
        "`end`, and take the seed from the line `match`?");
  } else {
    findings.remarks.emplace_back("keep_alive: one process played two matches");
  }
}

}  // namespace snakeladder
