#include "runner/tournament/sprt.hpp"

#include "runner/base/console.hpp"

namespace snakeladder {

SprtOutcome play_sprt(const Experiment& experiment, NamedBots& named,
                      const Hypotheses& hypotheses) {
  const std::vector<Contestant> resolved = named.resolve_all();
  const bool has_pool = resolved.size() > 2;
  if (resolved[0].version == resolved[1].version) {
    say("note: NEW and OLD are the same version, {}, so neither is stronger", resolved[0].version);
  }
  std::vector bots{resolved[0]};
  StageRecord stage;
  if (has_pool) {
    stage.state = sprt_against_pool;
    append_opponents(bots, {resolved[1]}, 2);
  }
  const auto candidates = std::ssize(bots);
  const PoolSize opponents = append_opponents(bots, {resolved.begin() + candidates, resolved.end()},
                                              experiment.config.players);
  Database database = experiment.open(bots, stage, names_and_versions(bots) + stage.state);
  // `versions` finds a test by its database. Without a store there is no version to list it with.
  if (const BotStore store(experiment.config.store());
      !experiment.file.empty() && fs::exists(store.root())) {
    store.note_test(database.path());
  }
  const OpponentPool pool = experiment.pool_of(database, stage, opponents, candidates);
  SprtScheduler scheduler(hypotheses, pool,
                          {stage.roster.begin(), stage.roster.begin() + candidates});
  named.announce();
  Driver driver(experiment.driver_setup(database, named.sandbox()), scheduler, bots);
  if (scheduler.is_decided()) {
    driver.play_nothing();
  } else {
    driver.play();
  }
  return {scheduler.tally(), database.path()};
}

}  // namespace snakeladder
