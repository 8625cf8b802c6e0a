#include "runner/analysis/comparisons.hpp"

#include "runner/analysis/scenario_differences.hpp"
#include "runner/base/strings.hpp"
#include "runner/rating/equilibrium.hpp"

namespace snakeladder {

Comparisons::Comparisons(const Results& results, const RankOptions& options)
    : wanted_scenarios_(results.scenarios_named(options.scenario)),
      scenario_names_(options.scenario ? std::vector{*options.scenario} : results.scenario_names()),
      exclusion_(results, options.excluded),
      ranker_(results, options),
      head_to_head_(ranked_) {
  if (scenario_names_.size() < 2) {
    return;
  }
  for (const std::string& name : scenario_names_) {
    // An anchor or the lack of a prior could fail in a scenario that has had few matches.
    RankOptions in_scenario = options;
    in_scenario.scenario = name;
    in_scenario.scope = Intervals::Scope::ratings;
    in_scenario.anchor.reset();
    if (options.prior && options.prior->deviation == 0) {
      in_scenario.prior.reset();
    }
    scenario_rankers_.emplace_back(results, in_scenario);
  }
  for (const std::string& name : results.scenarios) {
    ranker_of_.push_back(std::ranges::find(scenario_names_, name) - scenario_names_.begin());
  }
}

void Comparisons::count(const Results::Match& match) {
  ranker_.count(match);
  if (!ranker_of_.empty()) {
    scenario_rankers_[ranker_of_[match.scenario]].count(match);
  }
}

void Comparisons::fit() {
  ranker_.fit();
  std::ranges::for_each(scenario_rankers_, &Ranker::fit);
  weights_ = ranker_.scenario_weights();
  ranking_ = ranker_.ranking();
  ranked_ = RankedBots(ranking_);
}

void Comparisons::weigh(const Results::Match& match) {
  ranker_.weigh(match);
  if (!ranker_of_.empty()) {
    scenario_rankers_[ranker_of_[match.scenario]].weigh(match);
  }
  if (const Results::Match rest = exclusion_.applied_to(match);
      wants(match.scenario) && rest.seats.size() > 1) {
    head_to_head_.add(rest, match.scenario < weights_.size()
                                ? weights_[match.scenario] * pair_weight(rest.seats.size())
                                : 1);
  }
}

void Comparisons::finish() {
  head_to_head_.close_group();
  ranking_ = ranker_.finish();
  for (Ranker& ranker : scenario_rankers_) {
    scenario_rankings_.push_back(ranker.finish());
  }
}

NamedTable Comparisons::scenarios() const {
  std::vector<ScenarioRanking> each;
  for (std::size_t at = 0; at < scenario_names_.size(); ++at) {
    each.push_back(
        scenario_rankers_.empty()
            ? ScenarioRanking{scenario_names_[at], ranker_, ranking_}
            : ScenarioRanking{scenario_names_[at], scenario_rankers_[at], scenario_rankings_[at]});
  }
  const Table table = scenario_differences(ranked_, each);
  return {"scenarios",
          "Scenarios: the rating in each, and its difference from the bot's mean in the others",
          table,
          has_several_scenarios()
              ? "Each scenario's ratings have the mean 0, so one that spreads the bots "
                "further makes a difference too. `significant` allows for the number of rows."
              : ""};
}

NamedTable Comparisons::equilibrium() const {
  std::int64_t guessed = 0;
  const auto score_of = [&](std::size_t bot, std::size_t opponent) -> UncertainScore {
    if (const auto record = head_to_head_.between(bot, opponent)) {
      const auto [score, low, high] = record->score;
      return {score, (high - low) / 2 / normal_95, (low + high) / 2 - score};
    }
    ++guessed;
    const double predicted =
        expected_score((ranked_[bot].elo - ranked_[opponent].elo) / elo_per_strength);
    return {predicted, std::sqrt(predicted * (1 - predicted)) / 2};
  };
  const Equilibrium found = find_equilibrium(ranked_.size(), score_of);
  Table table{{{"bot"}}};
  add_estimate_columns(table.columns, "share", 3);
  table.columns.push_back({"score", 3});
  for (std::size_t bot = 0; bot < ranked_.size(); ++bot) {
    add_estimate(table.rows.emplace_back(Row{ranked_[bot].label}), found.shares[bot]);
    table.rows.back().emplace_back(found.scores[bot]);
  }
  std::vector<std::string> notes;
  if (guessed > 0) {
    notes.emplace_back("Pairs that never met count with the score that their ratings predict.");
  }
  if (ranked_.size() > Equilibrium::most_bots) {
    notes.push_back(fmt::format("Only {} bots were tried for a share.", Equilibrium::most_bots));
  }
  if (!found.shares.empty() && std::isnan(found.shares.front().low)) {
    notes.push_back(
        fmt::format("Over {} bots may have a share, so these say little and have no intervals.",
                    Equilibrium::most_in_doubt));
  }
  return {"equilibrium",
          "Equilibrium: the mixture that no bot beats, and each bot's score against it", table,
          joined(notes, " ")};
}

}  // namespace snakeladder
