#include "runner/tournament/sprt.hpp"

namespace snakeladder {

SprtOutcome play_sprt(const Experiment& experiment, NamedBots& new_and_old,
                      const Hypotheses& hypotheses) {
  std::vector<Contestant> bots = new_and_old.resolve_all();
  const Contestant old = bots.back();
  bots.pop_back();
  append_opponents(bots, {old}, 2);
  StageRecord stage;
  const Database database = experiment.open(bots, stage, names_and_versions(bots));
  SprtScheduler scheduler(hypotheses, {bots[0].entrant, bots[1].entrant}, experiment.config.seed,
                          database.entrants());
  Driver driver(experiment.driver_setup(database, new_and_old.sandbox()), scheduler, bots);
  if (!scheduler.is_decided()) {
    driver.play();
  }
  return {scheduler.tally(), database.path()};
}

}  // namespace snakeladder
