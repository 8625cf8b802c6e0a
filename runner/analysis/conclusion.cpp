#include "runner/analysis/conclusion.hpp"

#include "runner/schedule/match_queue.hpp"
#include "runner/schedule/sprt_scheduler.hpp"
#include "runner/schedule/sweep_scheduler.hpp"
#include "runner/stored/settings.hpp"

namespace snakeladder {
namespace {

// The stored matches go through the test again, so it counts just those that `sprt` counts.
std::vector<std::string> conclusion_of_test(const Database& database, const StageRecord& stage) {
  const std::optional<Hypotheses> hypotheses = hypotheses_in(database.curves());
  if (!hypotheses) {
    return {"This test's hypotheses are not stored. Repeat its `sprt` command for the verdict."};
  }
  const TournamentSettings settings = TournamentSettings::of(database);
  const std::int64_t candidates = stage.state == sprt_against_pool ? 2 : 1;
  if (index(stage.scenario) >= settings.scenarios.size() ||
      std::ssize(stage.roster) <
          candidates + settings.scenarios[index(stage.scenario)].players - 1 ||
      std::ssize(stage.roster) < 2) {
    database.refuse_damaged("the table stages or rosters");
  }
  const auto first_opponent = stage.roster.begin() + candidates;
  const OpponentPool pool({.command = sprt_kind,
                           .opponents = {first_opponent, stage.roster.end()},
                           .scenarios = {settings.scenarios[index(stage.scenario)]},
                           .candidates = candidates,
                           .stride = settings.players,
                           .first_group = GroupId{stage.first_group},
                           .entrants = database.entrants()});
  SprtScheduler scheduler(*hypotheses, pool, {stage.roster.begin(), first_opponent});
  MatchQueue queue(
      scheduler, settings.players, [](MatchId /*id*/) { return true; }, [] { return true; });
  queue.resume([&](const MatchQueue::MatchVisitor& visit) {
    database.for_each_match(Database::Detail::places, visit,
                            {first_match_of(pool.setup().first_group, settings.players)});
  });
  return verdict_lines(scheduler.tally(), *hypotheses);
}

}  // namespace

std::vector<std::string> conclusion_of(const Database& database) {
  const std::vector<StageRecord> stages = database.stages();
  const std::string kind = stages.empty() ? "" : stages.back().kind;
  if (kind == sprt_kind) {
    return conclusion_of_test(database, stages.back());
  }
  if (kind == sweep_kind) {
    return {describe_best_candidate(database.curves())};
  }
  if (kind == tune_kind) {
    const std::optional<ProgressRecord> progress = database.progress();
    return {progress ? "The search's best guess is " + progress->summary
                     : "The search has no best guess yet"};
  }
  return {};
}

}  // namespace snakeladder
