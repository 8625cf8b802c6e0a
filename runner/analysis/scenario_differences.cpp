#include "runner/analysis/scenario_differences.hpp"

#include <numbers>

namespace snakeladder {
namespace {

// One bot in one scenario.
struct InScenario {
  std::size_t scenario;
  const Standing* standing;
  Estimate in_others{};  // its mean rating in the other scenarios; NaN without others
};

// The errors of independent estimates add as squares. The lower and the upper ones are added apart.
Estimate plus(const Estimate& one, const Estimate& other) {
  const double sum = one.value + other.value;
  return {sum, sum - std::hypot(one.value - one.low, other.value - other.low),
          sum + std::hypot(one.high - one.value, other.high - other.value)};
}

Estimate times(const Estimate& estimate, double factor) {
  const auto [low, high] = std::minmax({estimate.low * factor, estimate.high * factor});
  return {estimate.value * factor, low, high};
}

void add_means_of_others(std::vector<InScenario>& all) {
  const auto others = static_cast<double>(all.size()) - 1;
  for (InScenario& own : all) {
    own.in_others = others > 0 ? Estimate{} : Estimate{NAN, NAN, NAN};
    for (const InScenario& other : all) {
      if (&other != &own) {
        own.in_others = plus(own.in_others, times(other.standing->estimate(), 1 / others));
      }
    }
  }
}

Estimate difference_of(const InScenario& own) {
  return plus(own.standing->estimate(), times(own.in_others, -1));
}

// Gives the difference in standard errors. A bot that wins or loses nearly everything has a vast
// error, which is all on the far side. Then its results are held against the others' rating
// instead.
double distance_of(const InScenario& own, const Ranker::Defiance& defiance, double dispersion) {
  const Estimate difference = difference_of(own);
  const bool is_higher = difference.value > 0;
  const double by_ratings = normal_95 * difference.value /
                            (difference.value - (is_higher ? difference.low : difference.high));
  const double others_error =
      std::abs(own.in_others.value - (is_higher ? own.in_others.high : own.in_others.low));
  const double variance = std::max(dispersion, 1.0) * defiance.information;
  const double error_if_same =
      normal_95 * elo_per_strength * std::sqrt(variance) / defiance.information;
  const double spread = std::hypot(
      std::sqrt(variance), defiance.information * others_error / normal_95 / elo_per_strength);
  return own.standing->bound != Bound::none || own.standing->error > 3 * error_if_same
             ? std::max(by_ratings, std::abs(defiance.surprise) / spread)
             : by_ratings;
}

}  // namespace

Table scenario_differences(const RankedBots& ranked, std::span<const ScenarioRanking> scenarios) {
  std::vector<std::vector<InScenario>> by_bot(ranked.size());
  std::vector<std::vector<double>> supposed;
  for (const ScenarioRanking& scenario : scenarios) {
    for (const Standing& standing : scenario.ranking.standings) {
      if (const auto bot = ranked.find(standing.entrant.id); bot && standing.rank > 0) {
        by_bot[*bot].push_back({supposed.size(), &standing});
      }
    }
    supposed.push_back(scenario.ranking.elos);
  }
  double tests = 0;
  for (std::vector<InScenario>& all : by_bot) {
    add_means_of_others(all);
    // With two scenarios, one difference is the other's opposite.
    const std::size_t differences = all.size() > 2 ? all.size() : all.size() / 2;
    tests += static_cast<double>(differences);
    for (const InScenario& own : all) {
      supposed[own.scenario][index(own.standing->entrant.id)] = own.in_others.value;
    }
  }
  std::vector<std::vector<Ranker::Defiance>> defiance;
  for (const ScenarioRanking& scenario : scenarios) {
    const std::vector<double>& elos = supposed[defiance.size()];
    defiance.push_back(tests > 0 ? scenario.ranker.defiance_of(elos)
                                 : std::vector<Ranker::Defiance>(elos.size()));
  }

  Table table{{{"bot"}, {"scenario"}, {"matches"}, {"rank"}}};
  add_estimate_columns(table.columns, "elo", 0);
  add_estimate_columns(table.columns, "difference", 0);
  table.columns.insert(table.columns.end(), {{"p_adjusted", 4}, {"significant"}});
  for (std::size_t bot = 0; bot < by_bot.size(); ++bot) {
    for (const InScenario& own : by_bot[bot]) {
      const Standing& standing = *own.standing;
      const double distance = distance_of(own, defiance[own.scenario][index(standing.entrant.id)],
                                          scenarios[own.scenario].ranking.dispersion);
      const double chance = tests * std::erfc(distance / std::numbers::sqrt2);
      Row& row = table.rows.emplace_back(
          Row{ranked[bot].label, scenarios[own.scenario].name, standing.matches, standing.rank});
      add_estimate(row, standing.estimate());
      add_estimate(row, difference_of(own));
      row.insert(row.end(), {chance > 1 ? 1 : chance, chance < 0.05});
    }
  }
  return table;
}

}  // namespace snakeladder
