#include "runner/remote/audition.hpp"

#include "runner/base/console.hpp"
#include "runner/base/unicode.hpp"
#include "runner/match/forfeit.hpp"
#include "runner/match/match.hpp"

namespace snakeladder {
namespace {

// Each machine tries each version whenever its worker starts, so an audition must be short.
constexpr int audition_ticks = 10;
constexpr int audition_ms = 2000;

}  // namespace

std::string failure_in_audition(const Contestant& bot, const Scenario& scenario,
                                const Limits& limits, const Sandbox& sandbox) {
  const Contestant opponent{.name = "opponent", .builtin = Builtin::straight};
  std::vector<const Contestant*> seats(scenario.players, &opponent);
  seats.front() = &bot;
  MatchSettings settings{scenario.rules, limits, KeepLogs::none};
  const int affordable_ticks =
      std::clamp(audition_ms / std::max(bot.move_ms(limits), 1), 2, audition_ticks);
  settings.rules.max_ticks = std::min(settings.rules.max_ticks, affordable_ticks);
  Launcher launcher(sandbox, Purpose::play);
  const MatchResult result = play_match(seats, 0, settings, worker_for_one_match(launcher, 1));
  const ProcessReport& report = result.reports.front();
  return report.forfeit
             ? fmt::format("forfeits by {} ({}){}", name(report.forfeit->death()),
                           describe(*report.forfeit), quoted_tail(as_utf8(report.last_errors)))
             : "";
}

}  // namespace snakeladder
