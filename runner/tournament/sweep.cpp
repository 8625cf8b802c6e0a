#include "runner/tournament/sweep.hpp"

#include "runner/analysis/balance.hpp"
#include "runner/analysis/stored_experiment.hpp"
#include "runner/base/console.hpp"
#include "runner/base/strings.hpp"

namespace snakeladder {
namespace {

constexpr std::int64_t most_candidates = 1000;

std::string large_count(double count) {
  return count < 1e18 ? with_commas(std::llround(count)) : fmt::format("{:.1e}", count);
}

std::vector<TypedParams> combinations(std::span<const SweptParam> grid) {
  std::vector<TypedParams> all(1);
  for (const auto& [name, values] : grid) {
    const std::vector<TypedParams> shorter = std::exchange(all, {});
    for (const TypedParams& so_far : shorter) {
      for (const std::string& value : values) {
        all.emplace_back(so_far).emplace_back(name, value);
      }
    }
  }
  return all;
}

struct SweepPart {
  Value name{};
  SweepScheduler::Scenarios scenarios{};
};

std::vector<SweepPart> parts_of_sweep(const Grouping& grouping,
                                      std::span<const Scenario> scenarios) {
  std::vector<SweepPart> parts;
  if (grouping.by_scenario) {
    for (std::size_t at = 0; at < scenarios.size(); ++at) {
      parts.push_back({scenarios[at].name, {at}});
    }
  } else if (grouping.factor != nullptr) {
    const Balance balance = balance_of(*grouping.factor, scenarios);
    for (const std::string& caution : cautions_about(*grouping.factor, balance)) {
      say("note: {}", caution);
    }
    for (const int level : balance.levels) {
      parts.push_back({grouping.factor->value_of(level)});
    }
    for (const Balance::Member& member : balance.members) {
      parts[member.level].scenarios.insert(member.scenario - scenarios.data());
    }
  } else {
    parts.emplace_back();
  }
  return parts;
}

}  // namespace

void SweepRequest::require_playable(const Config& config) const {
  auto candidates = static_cast<double>(bots.size());
  for (const SweptParam& param : grid) {
    candidates *= static_cast<double>(param.values.size());
  }
  double in_round = 0;
  for (const Scenario& scenario : config.scenarios()) {
    const int pool = static_cast<int>(opponents.size());
    in_round += scenario.players * (pool >= scenario.players ? pool : 1);
  }
  const double matches = candidates * in_round * double(rounds);
  if (candidates > most_candidates || matches > most_swept_matches) {
    refuse(
        "the grid is too large to play: {} candidate{} and {} matches, where the most are {} and "
        "{}. Take fewer values or rounds, or search with `snakeladder tune`",
        large_count(candidates), candidates > 1 ? "s" : "", large_count(matches),
        with_commas(most_candidates), with_commas(most_swept_matches));
  }
}

SweepOutcome play_sweep(const Experiment& experiment, NamedBots& named,
                        const SweepRequest& request) {
  named.resolve_all();
  std::vector<Contestant> bots;
  std::vector<SweepRow> rows;
  std::string identity;
  for (const std::string& word : request.bots) {
    for (const TypedParams& changes : combinations(request.grid)) {
      Contestant bot = named.resolve(word, changes);
      const auto is_same = [&](const Contestant& other) {
        const bool share_seeds = !bot.seed_name.empty() && other.seed_name == bot.seed_name;
        return other.version == bot.version && (other.name == bot.name || share_seeds);
      };
      if (std::ranges::any_of(bots, is_same)) {
        refuse("{} is twice among the candidates", bot.name);
      }
      rows.push_back({changes.empty() ? word : bot.name, bot.version, bot.all_params()});
      bots.push_back(std::move(bot));
    }
    identity += fmt::format("\n{}@{}", name_in_word(experiment.config, word), bots.back().build);
  }
  const auto candidates = std::ssize(bots);
  const PoolSize opponents = append_opponents(bots, named.resolve_each(request.opponents),
                                              experiment.config.most_players());

  StageRecord stage{.state = fmt::format(R"({{"candidates":{},"scenarios":{}}})", candidates,
                                         scenario_names_json(experiment.config))};
  Database database = experiment.open(
      bots, stage, identity + names_and_versions(std::span(bots).last(opponents.all)),
      [](const StageRecord& /*stored*/, const StageRecord& /*wanted*/) { return true; },
      settings_of_sweep(opponents.copies, request.rounds, request.objective));
  const OpponentPool pool = experiment.pool_of(database, stage, opponents, candidates);
  SweepScheduler scheduler(pool, {stage.roster.begin(), stage.roster.begin() + candidates},
                           request.rounds, request.objective);
  named.announce();
  Driver driver(experiment.driver_setup(database, named.sandbox()), scheduler, bots);
  if (scheduler.matches_left() > 0) {
    driver.play(scheduler.matches_left());
  } else {
    driver.play_nothing();
  }
  if (const std::int64_t left = scheduler.matches_left(); left > 0) {
    say_text(describe_unplayed_sweep(left));
  }

  SweepOutcome outcome{.database = database.path()};
  for (const auto& [part, scenarios] : parts_of_sweep(request.grouping, pool.setup().scenarios)) {
    for (std::size_t candidate = 0; candidate < rows.size(); ++candidate) {
      SweepRow& row = outcome.rows.emplace_back(rows[candidate]);
      row.part = part;
      row.figures = scheduler.figures(candidate, scenarios);
    }
  }
  for (std::size_t candidate = 0; candidate < rows.size(); ++candidate) {
    rows[candidate].figures = scheduler.figures(candidate, {});
  }
  outcome.best_candidate = describe_best_candidate(rows, request.objective);
  return outcome;
}

}  // namespace snakeladder
