#include "runner/tournament/sprt.hpp"

namespace snakeladder {

SprtOutcome play_sprt(const Experiment& experiment, NamedBots& named,
                      const Hypotheses& hypotheses) {
  std::vector<Contestant> bots = named.resolve_all();
  std::vector<Contestant> pool(bots.begin() + 2, bots.end());
  const std::vector<Contestant> old{bots[1]};
  bots.resize(1);
  StageRecord stage;
  if (!pool.empty()) {
    stage.state = sprt_against_pool;
    append_opponents(bots, old, 2);
  }
  const auto candidates = std::ssize(bots);
  const PoolSize opponents =
      append_opponents(bots, pool.empty() ? old : pool, experiment.config.players);
  Database database = experiment.open(bots, stage, names_and_versions(bots) + stage.state);
  const OpponentPool tables = experiment.pool_of(database, stage, opponents, candidates);
  SprtScheduler scheduler(hypotheses, tables,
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
