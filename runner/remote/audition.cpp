#include "runner/remote/audition.hpp"

#include "runner/base/console.hpp"
#include "runner/base/unicode.hpp"
#include "runner/match/forfeit.hpp"
#include "runner/match/match.hpp"

namespace snakeladder {

std::string failure_in_audition(const Contestant& bot, const Scenario& scenario,
                                const Limits& limits, const Sandbox& sandbox) {
  const Contestant opponent{.name = "opponent", .builtin = Builtin::straight};
  std::vector<const Contestant*> seats(scenario.players, &opponent);
  seats.front() = &bot;
  MatchSettings settings{scenario.rules, limits, KeepLogs::none};
  settings.rules.max_ticks = 1;
  Launcher launcher(sandbox, Purpose::play);
  const MatchResult result = play_match(seats, 0, settings, worker_for_one_match(launcher, 1));
  const ProcessReport& report = result.reports.front();
  return report.forfeit ? describe(*report.forfeit) + quoted_tail(as_utf8(report.last_errors)) : "";
}

}  // namespace snakeladder
