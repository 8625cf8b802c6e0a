#include "runner/stored/stored_sprt.hpp"

#include "runner/schedule/match_queue.hpp"
#include "runner/schedule/sprt_scheduler.hpp"
#include "runner/stored/settings.hpp"

namespace snakeladder {

// The stored matches go through the test again, so it counts just those that `sprt` counts.
std::optional<StoredSprt> stored_sprt_in(const Database& database, const StageRecord& stage) {
  const std::optional<Hypotheses> hypotheses = hypotheses_in(database.curves());
  if (!hypotheses) {
    return std::nullopt;
  }
  const TournamentSettings settings = TournamentSettings::of(database);
  const bool has_pool = stage.state == sprt_against_pool;
  const std::int64_t candidates = has_pool ? 2 : 1;
  if (index(stage.scenario) >= settings.scenarios.size() ||
      std::ssize(stage.roster) <
          candidates + settings.scenarios[index(stage.scenario)].players - 1 ||
      std::ssize(stage.roster) < 2) {
    database.refuse_damaged("the table stages or rosters");
  }
  const Scenario& scenario = settings.scenarios[index(stage.scenario)];
  const auto first_opponent = stage.roster.begin() + candidates;
  const OpponentPool pool({.command = sprt_kind,
                           .opponents = {first_opponent, stage.roster.end()},
                           .scenarios = {scenario},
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

  StoredSprt test{*hypotheses, scheduler.tally(), scenario, {}, settings.match.limits.move_ms};
  if (has_pool) {
    for (const EntrantId opponent : pool.setup().opponents) {
      test.opponents.push_back(pool.setup().entrants[index(opponent)]);
    }
  }
  return test;
}

}  // namespace snakeladder
