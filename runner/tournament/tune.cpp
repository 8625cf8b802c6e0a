#include "runner/tournament/tune.hpp"

#include <cmath>

#include "runner/analysis/stored_experiment.hpp"
#include "runner/analysis/tune_history.hpp"
#include "runner/base/console.hpp"
#include "runner/base/strings.hpp"

namespace snakeladder {
namespace {

void require_tunable(Contestant bot, const ParamRange& range) {
  const ParamValue start = declared_param(bot.all_params(), range.name, bot.name).second;
  if (start.kind != range.value_at(0).kind) {
    refuse("{} is {} in {}, so it cannot take the range {}..{}{}", range.name, start.text, bot.name,
           range.value_at(0).text, range.value_at(1).text,
           start.kind == ParamValue::Kind::boolean ? "; write false..true" : "");
  }
  // This throws if the bot cannot take the value at either end.
  for (const double end : {0, 1}) {
    bot.change_params({{range.name, range.value_at(end)}});
  }
  if (start.as_number() < range.low || start.as_number() > range.high) {
    say("note: {} = {} lies outside its range, so the search starts at the nearer end", range.name,
        start.text);
  } else if (range.kind == ParamRange::Kind::integer && std::fmod(start.as_number(), 1) != 0) {
    say("note: {0} is {1}, but only whole numbers are tried; {0}={2:.1f}..{3:.1f} tries all",
        range.name, start.text, range.low, range.high);
  }
}

}  // namespace

TunedBot play_tune(const Experiment& experiment, NamedBots& named, const TuneRequest& request) {
  if (request.budget < 11) {
    refuse("--budget {} leaves no match to measure the result with; it takes 11 at the least",
           request.budget);
  }
  const std::vector<Contestant> resolved = named.resolve_all();
  Contestant bot = resolved.front();
  std::ranges::for_each(request.ranges,
                        [&](const ParamRange& range) { require_tunable(bot, range); });
  if (bot.options.keep_alive) {
    say("note: {} is kept alive, so it must take each trial's values from the line `match`; its "
        "SNAKELADDER_PARAM_ variables cannot change",
        bot.name);
  }
  const bool has_pool = resolved.size() > 1;
  std::vector bots{bot};
  if (has_pool) {
    // Both sides get the same seeds.
    bot.seed_name = bot.seed_name.empty() ? bot.name : bot.seed_name;
    append_opponents(bots, {bot}, 2);
  }
  const auto candidates = std::ssize(bots);
  const PoolSize opponents =
      append_opponents(bots, {resolved.begin() + (has_pool ? 1 : 0), resolved.end()},
                       experiment.config.most_players());

  const std::string scenarios = scenario_names_json(experiment.config);
  StageRecord stage{.state = tune_state(request, candidates, scenarios)};
  // The identity has no budget and no range, so that a search with other ones finds the same file.
  const std::string identity =
      names_and_versions(bots) + scenarios + joined(request.parameters()) +
      (is_margin(request.objective) ? fmt::format("\n{}", name(request.objective)) : "");
  Database database = experiment.open(bots, stage, identity, continues_tuning,
                                      settings_of_search(opponents.copies, bot.all_params()));
  const OpponentPool pool = experiment.pool_of(database, stage, opponents, candidates);
  const TunePlan plan = TunePlan::of(request, pool, earlier_searches(database, pool, request));
  TuneScheduler scheduler(pool, {stage.roster.begin(), stage.roster.begin() + candidates},
                          request.ranges, bot.all_params(), plan);
  const std::int64_t stored = database.count_matches();
  const std::int64_t of_this_search =
      database.count_matches({first_match_of(pool.setup().first_group, pool.setup().stride)});
  if (stored > of_this_search) {
    say("going on from the {} of earlier searches",
        counted(stored - of_this_search, "match", "matches"));
  }
  named.announce();
  Driver driver(experiment.driver_setup(database, named.sandbox()), scheduler, bots);
  // A new search is played even if it needs no match, since that stores its result for the page.
  if (scheduler.is_done() && of_this_search > 0) {
    driver.play_nothing();
  } else {
    driver.play(plan.matches - of_this_search);
  }
  return {TuneOutcome::of(scheduler, request, bot.all_params(), stored + driver.played()),
          overlaid(bot.options.params, scheduler.answer()), bot.version, database.path()};
}

}  // namespace snakeladder
