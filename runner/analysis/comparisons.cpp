#include "runner/analysis/comparisons.hpp"

#include "runner/analysis/equilibrium_table.hpp"
#include "runner/base/strings.hpp"

namespace snakeladder {
namespace {

// An anchor or the lack of a prior could fail in a part that has had few matches.
RankOptions options_for_parts(RankOptions options) {
  options.scope = Intervals::Scope::ratings;
  options.anchor.reset();
  if (options.prior && options.prior->deviation == 0) {
    options.prior.reset();
  }
  return options;
}

RankOptions with_spread_if(bool is_wanted, RankOptions options) {
  options.measures_spread = is_wanted;
  return options;
}

}  // namespace

Comparisons::Comparisons(const Results& results, const RankOptions& options,
                         const WantedTables& wanted)
    : compares_pairs_(
          wanted.has_any({"head_to_head", "surprises", "cycles", "equilibrium", "entries"})),
      scenario_names_(results.scenarios_chosen(options.scenarios)),
      ranker_(results, with_spread_if(wanted.has("boards") && scenario_names_.size() < 2, options)),
      factors_(results, options_for_parts(options),
               wanted.has("factors") ? varied_factors(results, options) : std::vector<Factor>()),
      head_to_head_(ranked_),
      payoffs_(ranked_, results, wanted) {
  if (scenario_names_.size() < 2 || !wanted.has_any({"scenarios", "boards"})) {
    return;
  }
  for (const std::string& name : scenario_names_) {
    RankOptions in_scenario = with_spread_if(wanted.has("boards"), options_for_parts(options));
    in_scenario.scenarios = {{name}, true};
    scenario_rankers_.emplace_back(results, in_scenario);
  }
  for (const std::string& name : results.scenarios) {
    ranker_of_.push_back(std::ranges::find(scenario_names_, name) - scenario_names_.begin());
  }
}

void Comparisons::count(const Results::Match& match) {
  ranker_.count(match);
  if (!counts(match)) {
    return;
  }
  factors_.count(match);
  payoffs_.look_for_copies(match);
  if (!ranker_of_.empty()) {
    scenario_rankers_[ranker_of_[match.scenario]].count(match);
  }
}

void Comparisons::fit() {
  ranker_.fit();
  std::ranges::for_each(scenario_rankers_, &Ranker::fit);
  give_one_zero(scenario_rankers_, ranker_.ranking());
  factors_.fit(ranker_.ranking());
  weights_ = ranker_.scenario_weights();
  ranking_ = ranker_.ranking();
  ranked_ = RankedBots(ranking_);
}

void Comparisons::weigh(const Results::Match& match) {
  if (!counts(match)) {
    return;
  }
  ranker_.weigh(match);
  factors_.weigh(match);
  payoffs_.add(match);
  if (!ranker_of_.empty()) {
    scenario_rankers_[ranker_of_[match.scenario]].weigh(match);
  }
  if (compares_pairs_ && match.seats.size() > 1) {
    head_to_head_.add(match, match.scenario < weights_.size()
                                 ? weights_[match.scenario] * pair_weight(match.seats.size())
                                 : 1);
  }
}

void Comparisons::finish() {
  head_to_head_.close_group();
  payoffs_.close_group();
  ranking_ = ranker_.finish();
  factors_.finish();
  for (Ranker& ranker : scenario_rankers_) {
    scenario_rankings_.push_back(ranker.finish());
  }
}

std::vector<PartRanking> Comparisons::by_scenario() const {
  std::vector<PartRanking> each;
  for (std::size_t at = 0; at < scenario_names_.size(); ++at) {
    each.push_back(
        scenario_rankers_.empty()
            ? PartRanking{scenario_names_[at], ranker_, ranking_}
            : PartRanking{scenario_names_[at], scenario_rankers_[at], scenario_rankings_[at]});
  }
  return each;
}

NamedTable Comparisons::scenarios() const {
  const std::vector<PartRanking> parts = by_scenario();
  std::vector<std::string> notes;
  if (has_several_scenarios()) {
    notes = {
        "The same bots have the mean 0 in each scenario, so one that spreads the bots further "
        "makes a difference too. `significant` allows for the number of rows.",
        note_on_zero_of_scenarios()};
    std::erase(notes, "");
  }
  return {"scenarios",
          "Scenarios: the rating in each, and its difference from the bot's mean in the others",
          differences_between(parts, ranked_, "scenario", "difference"), joined(notes, " ")};
}

std::string Comparisons::note_on_zero_of_scenarios() const {
  return has_several_scenarios() ? note_on_zero(by_scenario().front().ranking) : "";
}

NamedTable Comparisons::equilibrium() const {
  return ranking_.largest_table > 2
             ? equilibrium_of_tables(ranked_, payoffs_, ranking_.largest_table,
                                     has_several_scenarios())
             : equilibrium_of_duels(ranked_, head_to_head_);
}

}  // namespace snakeladder
