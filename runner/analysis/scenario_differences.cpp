#include "runner/analysis/scenario_differences.hpp"

#include <numbers>

namespace snakeladder {
namespace {

// One bot in one scenario.
struct InScenario {
  std::size_t scenario;
  const Standing* standing;
  double others_elo = 0;  // NaN without others
  double others_error = 0;
};

void add_means_of_others(std::vector<InScenario>& all) {
  const auto others = static_cast<double>(all.size()) - 1;
  for (InScenario& own : all) {
    own.others_elo = others > 0 ? 0 : NAN;
    for (const InScenario& other : all) {
      if (&other != &own) {
        own.others_elo += other.standing->elo / others;
        own.others_error = std::hypot(own.others_error, other.standing->error / others);
      }
    }
  }
}

// In standard errors. A bot that wins or loses nearly everything has a vast error, which is all on
// the far side. Then its results are held against the others' rating instead.
double distance_of(const InScenario& own, const Ranker::Defiance& defiance, double dispersion) {
  const double by_ratings = std::abs(own.standing->elo - own.others_elo) * normal_95 /
                            std::hypot(own.standing->error, own.others_error);
  const double variance = std::max(dispersion, 1.0) * defiance.information;
  const double error_if_same =
      normal_95 * elo_per_strength * std::sqrt(variance) / defiance.information;
  const double spread = std::hypot(
      std::sqrt(variance), defiance.information * own.others_error / normal_95 / elo_per_strength);
  return own.standing->error > 3 * error_if_same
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
      supposed[own.scenario][index(own.standing->entrant.id)] = own.others_elo;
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
      const double difference = standing.elo - own.others_elo;
      const double error = std::hypot(standing.error, own.others_error);
      const double distance = distance_of(own, defiance[own.scenario][index(standing.entrant.id)],
                                          scenarios[own.scenario].ranking.dispersion);
      const double chance = tests * std::erfc(distance / std::numbers::sqrt2);
      Row& row = table.rows.emplace_back(
          Row{ranked[bot].label, scenarios[own.scenario].name, standing.matches, standing.rank});
      add_estimate(row,
                   {standing.elo, standing.elo - standing.error, standing.elo + standing.error});
      add_estimate(row, {difference, difference - error, difference + error});
      row.insert(row.end(), {chance > 1 ? 1 : chance, chance < 0.05});
    }
  }
  return table;
}

}  // namespace snakeladder
