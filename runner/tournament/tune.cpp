#include "runner/tournament/tune.hpp"

#include <cmath>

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

std::string state_of(std::span<const ParamRange> ranges, std::int64_t budget,
                     std::int64_t candidates, const Config& config) {
  std::vector<std::string> each;
  for (const auto& [name, low, high, kind] : ranges) {
    each.push_back(fmt::format(R"({{"name":"{}","low":{},"high":{},"whole":{}}})", name, low, high,
                               kind != ParamRange::Kind::decimal));
  }
  return fmt::format(R"({{"candidates":{},"scenarios":{},"budget":{},"ranges":[{}]}})", candidates,
                     scenario_names_json(config), budget, joined(each, ","));
}

}  // namespace

TuneOutcome play_tune(const Experiment& experiment, NamedBots& named,
                      const std::vector<ParamRange>& ranges, std::int64_t budget) {
  const std::vector<Contestant> resolved = named.resolve_all();
  Contestant bot = resolved.front();
  std::ranges::for_each(ranges, [&](const ParamRange& range) { require_tunable(bot, range); });
  if (bot.options.keep_alive) {
    say("note: {} is kept alive, so it must take each trial's values from the line `match`; its "
        "SNAKELADDER_PARAM_ variables cannot change",
        bot.name);
  }
  const bool has_pool = resolved.size() > 1;
  std::vector bots{bot};
  if (has_pool) {
    // Both sides get the same seeds.
    bot.variant_of = bot.variant_of.empty() ? bot.name : bot.variant_of;
    append_opponents(bots, {bot}, 2);
  }
  const auto candidates = std::ssize(bots);
  const PoolSize opponents =
      append_opponents(bots, {resolved.begin() + (has_pool ? 1 : 0), resolved.end()},
                       experiment.config.most_players());

  StageRecord stage{.state = state_of(ranges, budget, candidates, experiment.config)};
  const Database database = experiment.open(bots, stage, names_and_versions(bots) + stage.state);
  const OpponentPool pool = experiment.pool_of(database, stage, opponents, candidates);
  const auto trials = TuneScheduler::Trials::for_budget(budget, pool);
  TuneScheduler scheduler(pool, {stage.roster.begin(), stage.roster.begin() + candidates}, ranges,
                          bot.all_params(), trials);
  const std::int64_t stored = database.count_matches();
  named.announce();
  Driver driver(experiment.driver_setup(database, named.sandbox()), scheduler, bots);
  scheduler.is_done() ? driver.play_nothing() : driver.play(trials.matches - stored);
  return {scheduler.is_done(),
          bot.all_params(),
          overlaid(bot.options.params, scheduler.answer()),
          scheduler.gain(),
          stored + driver.played(),
          scheduler.effects(),
          database.path()};
}

}  // namespace snakeladder
