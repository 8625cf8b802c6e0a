#include "runner/analysis/comparisons.hpp"

#include "runner/analysis/scenario_differences.hpp"
#include "runner/base/strings.hpp"
#include "runner/rating/equilibrium.hpp"

namespace snakeladder {
namespace {

std::vector<std::string> scenarios_compared(const Results& results, const RankOptions& options) {
  if (options.scenario) {
    return {*options.scenario};
  }
  std::vector<std::string> names = results.scenario_names();
  for (const ScenarioId removed : results.counting.scenarios_left_out) {
    std::erase(names, results.scenarios[index(removed)]);
  }
  return names;
}

}  // namespace

Comparisons::Comparisons(const Results& results, const RankOptions& options)
    : scenario_names_(scenarios_compared(results, options)),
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
  if (!ranker_of_.empty() && counts(match)) {
    scenario_rankers_[ranker_of_[match.scenario]].count(match);
  }
}

void Comparisons::fit() {
  ranker_.fit();
  std::ranges::for_each(scenario_rankers_, &Ranker::fit);
  give_scenarios_one_zero();
  weights_ = ranker_.scenario_weights();
  ranking_ = ranker_.ranking();
  ranked_ = RankedBots(ranking_);
}

// Ratings in two scenarios can be compared only if their zero is the mean of the same bots.
void Comparisons::give_scenarios_one_zero() {
  const std::span<const std::size_t> overall = ranker_.ranking().centre.members();
  std::vector<std::size_t> played_in_all(overall.begin(), overall.end());
  std::vector<std::size_t> in_every_mean = played_in_all;
  for (const Ranker& ranker : scenario_rankers_) {
    if (const Ranking& ranking = ranker.ranking(); ranking.matches > 0) {
      std::erase_if(played_in_all, [&](std::size_t bot) { return ranking.played[bot] == 0; });
      std::erase_if(in_every_mean, [&](std::size_t bot) {
        return !std::ranges::binary_search(ranking.centre.members(), bot);
      });
    }
  }
  if (in_every_mean.empty() && !played_in_all.empty()) {
    in_every_mean = {played_in_all.front()};
  }
  for (Ranker& ranker : scenario_rankers_) {
    if (ranker.ranking().matches > 0 && !in_every_mean.empty()) {
      ranker.centre_on(in_every_mean);
    }
  }
}

void Comparisons::weigh(const Results::Match& match) {
  if (!counts(match)) {
    return;
  }
  ranker_.weigh(match);
  if (!ranker_of_.empty()) {
    scenario_rankers_[ranker_of_[match.scenario]].weigh(match);
  }
  if (match.seats.size() > 1) {
    head_to_head_.add(match, match.scenario < weights_.size()
                                 ? weights_[match.scenario] * pair_weight(match.seats.size())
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
              ? "The same bots have the mean 0 in each scenario, so one that spreads the bots "
                "further makes a difference too. `significant` allows for the number of rows."
              : ""};
}

NamedTable Comparisons::equilibrium() const {
  NamedTable result{"equilibrium",
                    "Equilibrium: the mixture that no bot beats, and each bot's score against it",
                    {{{"bot"}}}};
  Table& table = result.table;
  add_estimate_columns(table.columns, "share", 3);
  table.columns.push_back({"score", 3});
  if (ranking_.largest_table > 2) {
    result.note = fmt::format(
        "None is given. At a table of {} a bot's score depends on all who sit there, and these "
        "matches do not show how it does among copies of one bot.{}",
        ranking_.largest_table,
        has_several_scenarios() ? " --scenario gives one for a scenario of duels." : "");
    return result;
  }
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
  if (std::ranges::any_of(found.scores, [](double score) { return score > 0.501; })) {
    result.note = fmt::format(
        "None is given. Only {} bots can be tried for a share, and another beats their mixture.",
        Equilibrium::most_bots);
    return result;
  }
  for (std::size_t bot = 0; bot < ranked_.size(); ++bot) {
    add_estimate(table.rows.emplace_back(Row{ranked_[bot].label}), found.shares[bot]);
    table.rows.back().emplace_back(found.scores[bot]);
  }
  std::vector<std::string> notes;
  if (guessed > 0) {
    notes.emplace_back("Pairs that never met count with the score that their ratings predict.");
  }
  if (!found.shares.empty() && std::isnan(found.shares.front().low)) {
    notes.push_back(
        fmt::format("Over {} bots may have a share, so these say little and have no intervals.",
                    Equilibrium::most_in_doubt));
  }
  result.note = joined(notes, " ");
  return result;
}

}  // namespace snakeladder
