#include "runner/analysis/factor_ratings.hpp"

#include <fmt/format.h>

#include "runner/analysis/scenario_differences.hpp"
#include "runner/base/strings.hpp"

namespace snakeladder {
namespace {

// A ranker of chosen scenarios takes no places from a contest, whose order is of all scenarios.
RankOptions with_scenarios_named(const Results& results, RankOptions options) {
  options.scenarios = {results.scenarios_chosen(options.scenarios), true};
  return options;
}

}  // namespace

FactorRatings::FactorRatings(const Results& results, RankOptions options,
                             std::span<const Factor> factors)
    : factors_(factors.begin(), factors.end()),
      has_anchor_(options.anchor.has_value()),
      blank_(results, with_scenarios_named(results, std::move(options))),
      scenarios_(results.boards),
      uses_(results.scenarios.size()) {}

void FactorRatings::count(const Results::Match& match) {
  // A match of one snake compares nobody.
  if (!factors_.empty() && match.seats.size() > 1) {
    counted_.try_emplace(match.scenario, blank_).first->second.count(match);
  }
}

void FactorRatings::fit(const Ranking& overall) {
  std::erase_if(scenarios_, [&](const Scenario& one) { return !counted_.contains(index(one.id)); });
  for (const Factor& factor : factors_) {
    Levels& levels = each_.emplace_back(Levels{factor, balance_of(factor, scenarios_)});
    for (std::size_t level = 0; level < levels.balance.levels.size(); ++level) {
      levels.rankers.push_back(blank_);
    }
    for (const auto& [scenario, level, setting] : levels.balance.members) {
      levels.rankers[level].take_over(counted_.at(index(scenario->id)), setting);
      uses_[index(scenario->id)].push_back({&levels.rankers[level], setting});
    }
    std::ranges::for_each(levels.rankers, &Ranker::fit);
    if (!has_anchor_) {
      give_one_zero(levels.rankers, overall);
    }
  }
  counted_.clear();
}

void FactorRatings::weigh(const Results::Match& match) {
  for (const auto& [ranker, setting] : uses_[match.scenario]) {
    ranker->weigh_in(setting, match);
  }
}

void FactorRatings::finish() {
  for (Levels& levels : each_) {
    for (Ranker& ranker : levels.rankers) {
      levels.rankings.push_back(ranker.finish());
    }
  }
}

Table FactorRatings::Levels::effects(const RankedBots& ranked) const {
  std::vector<PartRanking> parts;
  for (std::size_t level = 0; level < rankings.size(); ++level) {
    parts.push_back({value_of(level), rankers[level], rankings[level]});
  }
  return differences_between(parts, ranked, "level", "effect");
}

NamedTable FactorRatings::table(const RankedBots& ranked) const {
  Table table = differences_between({}, ranked, "level", "effect");
  table.columns.insert(table.columns.begin() + 1, {"factor"});
  table.columns.push_back({"confounded_with"});
  std::vector<std::string> notes;
  std::vector<std::string> cautions;
  for (const Levels& levels : each_) {
    if (levels.rankings.size() < 2) {
      continue;
    }
    Table effects = levels.effects(ranked);
    for (Row& row : effects.rows) {
      row.emplace(row.begin() + 1, std::string(levels.factor.name));
      row.push_back(text_or_missing(joined(levels.balance.confounded_with, " ")));
      table.rows.push_back(std::move(row));
    }
    std::ranges::move(cautions_about(levels.factor, levels.balance), std::back_inserter(cautions));
    if (const std::string zero = note_on_zero(levels.rankings.front()); !zero.empty()) {
      notes.push_back(fmt::format("By {}: {}", levels.factor.name, zero));
    }
  }
  if (!cautions.empty()) {
    notes.push_back(fmt::format("Take care: {}.", joined(cautions, "; ")));
  }
  return {"factors",
          "Factors: the rating at each level, and its difference from the bot's mean at the others",
          table, joined(notes, " ")};
}

std::vector<Factor> varied_factors(const Results& results, const RankOptions& options) {
  const Counting counting = results.counting_for(options.scenarios, {});
  std::vector<Factor> varied;
  for (const Factor& factor : all_factors()) {
    std::set<int> levels;
    for (const Scenario& scenario : results.boards) {
      if (!counting.leaves_out(scenario.id)) {
        levels.insert(factor.level_in(scenario));
      }
    }
    if (levels.size() > 1) {
      varied.push_back(factor);
    }
  }
  return varied;
}

}  // namespace snakeladder
