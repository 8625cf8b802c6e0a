// Made-up margins of many shapes, whose true means are known.
#pragma once

#include <cmath>
#include <vector>

#include "runner/rating/paired_margins.hpp"
#include "tests/rating/tuning_simulation.hpp"

namespace snakeladder {

// In each of these, the mean figure falls as the loss grows. The start has a loss of 100.
struct FigureShape {
  std::string_view name;
  DrawFigure draw;
};

// With a `unit` and a `luck` of 1, a trial tells as much as two matches do by their scores.
inline DrawFigure normal_figure(double unit, double luck = 1) {
  return [=](double loss, Random& random) {
    return unit * (luck * draw_normal(random) - loss / elo_per_strength) / 2;
  };
}

inline std::vector<FigureShape> figure_shapes() {
  return {{"normal, in millionths", normal_figure(1e-6)},
          {"normal, in millions", normal_figure(1e6)},
          {"a hundredth of the luck", normal_figure(1, 0.01)},
          {"heavy-tailed",
           [](double loss, Random& random) {
             return std::exp(1.5 * draw_normal(random) - loss / 100);
           }},
          {"0 in 19 of 20",
           [](double loss, Random& random) {
             return draw_uniform(random) < 0.05 * std::exp(-loss / 100) ? 1.0 : 0.0;
           }},
          // The better point loses nine trials in ten here, and gains by the mean alone.
          {"a lottery", [](double loss, Random& random) {
             const double merit = std::exp(-loss / 100);
             return (draw_uniform(random) < 0.05 ? 100 * merit : 0) - merit;
           }}};
}

// The margins of single matches, for a candidate and for a baseline with the same opponents.
struct MarginShape {
  std::string_view name;
  // It draws a margin whose mean is `mean`.
  std::function<double(double mean, Random& random)> draw;
  double baseline = 0;
  double candidate = 0;
  // In this share of the tables, the candidate plays exactly the baseline's games.
  double same_games = 0;
  // In this share of the groups, the second match repeats the first.
  double repeated = 0;

  double true_gain() const { return (1 - same_games) * (candidate - baseline); }

  Margin draw_group(double mean, Random& random) const {
    const double first = draw(mean, random);
    return Margin::of(
        std::array{first, draw_uniform(random) < repeated ? first : draw(mean, random)}, 1);
  }

  void add_tables(PairedMargins& paired, std::size_t scenario, int tables, Random& random) const {
    for (int table = 0; table < tables; ++table) {
      const Margin of_baseline = draw_group(baseline, random);
      paired.add_table(
          scenario, draw_uniform(random) < same_games ? of_baseline : draw_group(candidate, random),
          of_baseline);
    }
  }
};

inline std::vector<MarginShape> margin_shapes() {
  const auto normal = [](double mean, Random& random) { return mean + 20 * draw_normal(random); };
  const auto heavy = [](double mean, Random& random) {
    return mean * std::exp(1.5 * draw_normal(random) - 1.5 * 1.5 / 2);
  };
  const auto rare = [](double mean, Random& random) {
    return draw_uniform(random) < mean ? 1.0 : 0.0;
  };
  return {{"normal", normal, 3, 8},
          {"normal, 70% of groups repeat a match", normal, 3, 8, 0, 0.7},
          {"normal, 97% of games the same", normal, 3, 23, 0.97},
          {"heavy-tailed", heavy, 10, 30},
          {"1 in 50 matches, against 1 in 500", rare, 0.002, 0.02}};
}

struct ShapeAndTables {
  MarginShape shape;
  int tables;
};

// Each shape is a scenario.
inline double coverage_of_margins(const std::vector<ShapeAndTables>& scenarios, int worlds) {
  int covered = 0;
  for (int world = 0; world < worlds; ++world) {
    Random random(scramble(world));
    PairedMargins paired;
    double truth = 0;
    for (std::size_t at = 0; at < scenarios.size(); ++at) {
      scenarios[at].shape.add_tables(paired, at, scenarios[at].tables, random);
      truth += scenarios[at].shape.true_gain() / double(scenarios.size());
    }
    const Gain gain = paired.gain();
    covered += std::abs(gain.size - truth) <= gain.error ? 1 : 0;
  }
  return double(covered) / worlds;
}

}  // namespace snakeladder
