// The coverage of the intervals of the tables `boards` and `factors`, on simulated bots.
#pragma once

#include "runner/analysis/comparisons.hpp"
#include "tests/rating/world.hpp"

namespace snakeladder {

// Plays simulated bots in scenarios, in each of which they have true ratings of their own.
class SimulatedDesign {
 public:
  explicit SimulatedDesign(std::size_t bots) : bots_(bots) {}

  // Each round deals the bots into tables at random.
  void play(Scenario scenario, const std::vector<double>& elos, int rounds, const Luck& luck,
            Random& random) {
    scenario.id = static_cast<ScenarioId>(boards_.size());
    scenario.name = std::to_string(boards_.size());
    boards_.push_back(scenario);
    World world(elos, luck, random.next());
    const auto players = static_cast<std::size_t>(scenario.players);
    std::vector<std::size_t> order = numbers_below(bots_);
    for (int round = 0; round < rounds; ++round) {
      random.shuffle<std::size_t>(order);
      for (std::size_t at = 0; at + players <= bots_; at += players) {
        for (const auto& placings : world.play_group(std::span(order).subspan(at, players))) {
          Played& match = matches_.emplace_back(Played{groups_, index(scenario.id), {}});
          for (const Placing& placing : placings) {
            match.seats.push_back({placing});
          }
        }
        ++groups_;
      }
    }
  }

  std::int64_t groups() const { return groups_; }

  std::unique_ptr<Comparisons> compare(const std::string& table) const {
    Results results{.source = "simulated", .registry = {}, .for_each_match = {}, .boards = boards_};
    for (std::size_t bot = 0; bot < bots_; ++bot) {
      results.registry.entrants.push_back(
          {static_cast<EntrantId>(bot), std::to_string(bot), "v1", true});
    }
    for (const Scenario& scenario : boards_) {
      results.scenarios.push_back(scenario.name);
    }
    auto comparisons = std::make_unique<Comparisons>(results, RankOptions(), WantedTables{table});
    for (const auto& [group, scenario, seats] : matches_) {
      comparisons->count({group, scenario, seats});
    }
    comparisons->fit();
    for (const auto& [group, scenario, seats] : matches_) {
      comparisons->weigh({group, scenario, seats});
    }
    comparisons->finish();
    return comparisons;
  }

 private:
  struct Played {
    std::int64_t group;
    std::size_t scenario;
    std::vector<Results::Seat> seats;
  };

  std::size_t bots_;
  std::vector<Scenario> boards_;
  std::vector<Played> matches_;
  std::int64_t groups_ = 0;
};

inline bool interval_holds(const Estimate& estimate, double truth) {
  return estimate.low <= truth + 1e-3 && truth <= estimate.high + 1e-3;
}

struct SimulatedBoard {
  std::size_t bots = 8;
  int players = 2;
  int rounds = 100;
  Luck luck{};
};

struct SpreadRecord {
  double coverage = 0;
  double mean = 0;  // of the estimates
  // These are the coverages of matches_needed and cpu_s_needed. They hold only for duels without
  // draws, whose true dispersion is known.
  double of_matches = 0;
  double of_cost = 0;
};

// The true ratings have exactly this deviation.
inline SpreadRecord record_of_spread(const SimulatedBoard& board, double deviation, int worlds) {
  SpreadRecord record;
  for (int seed = 0; seed < worlds; ++seed) {
    Random random(scramble(seed));
    std::vector<double> elos = normal_elos(board.bots, 1, random);
    const double mean = std::accumulate(elos.begin(), elos.end(), 0.0) / double(board.bots);
    double squares = 0;
    for (const double elo : elos) {
      squares += (elo - mean) * (elo - mean);
    }
    for (double& elo : elos) {
      elo *= deviation / std::sqrt(squares / double(board.bots - 1));
    }
    SimulatedDesign design(board.bots);
    design.play({.players = board.players, .rules = {}}, elos, board.rounds, board.luck, random);
    const Spread spread = design.compare("boards")->ranking().spread;
    record.coverage += interval_holds(spread.deviation, deviation) ? 1.0 / worlds : 0;
    record.mean += spread.deviation.value / worlds;

    // The cost of a match is exponential, with the mean 1.
    GroupedRatio cost;
    for (std::int64_t group = 0; group < design.groups(); ++group) {
      cost.add_group(-std::log(uniform(random)), 1);
    }
    const double lead = 2 * expected_score(std::sqrt(2.0) * deviation / elo_per_strength) - 1;
    const double needed =
        lead > 0 ? (1 + board.luck.repeated) * std::pow(normal_95 / lead, 2) : HUGE_VAL;
    const Estimate matches = spread.matches_needed(1);
    record.of_matches += interval_holds(matches, needed) ? 1.0 / worlds : 0;
    record.of_cost +=
        interval_holds(product_of(matches, cost.as_mean()), needed) ? 1.0 / worlds : 0;
  }
  return record;
}

// Gives the ratings that endless play would give, where each of these sets of true ratings counts
// equally.
inline std::vector<double> endless_elos(std::span<const std::vector<double>> truths,
                                        const Centre& centre) {
  const std::size_t bots = truths.front().size();
  PairTotals endless(bots);
  for (std::size_t winner = 0; winner < bots; ++winner) {
    for (std::size_t loser = 0; loser < bots; ++loser) {
      if (winner == loser) {
        continue;
      }
      PairTotals win(bots);
      win.add(std::array{Placing{winner, 1}, Placing{loser, 2}});
      for (const std::vector<double>& elos : truths) {
        endless.add(win, expected_score((elos[winner] - elos[loser]) / elo_per_strength));
      }
    }
  }
  std::vector<double> elos = fit_strengths(endless, {0}).strengths;
  const double zero = centre.mean_of(elos);
  for (double& elo : elos) {
    elo = (elo - zero) * elo_per_strength;
  }
  return elos;
}

// Eight bots play at tables of 2 and 4, with three numbers of apples. Each bot has an effect of its
// own for each table size, and for each number of apples.
struct SimulatedFactors {
  double of_apples = 0;  // These two are the deviations of those effects.
  double of_players = 100;
  int rounds = 50;
  bool is_uneven = false;  // The first level has most of its matches in duels.
  Luck luck{};
};

struct EffectRecord {
  double ratings = 0;  // These two are coverages.
  double effects = 0;
  double any_significant = 0;  // a share of the worlds
};

// This checks the rows of the factor `apples`.
inline EffectRecord record_of_effects(const SimulatedFactors& factors, int worlds) {
  constexpr std::size_t bots = 8;
  constexpr int levels = 3;
  EffectRecord record;
  for (int seed = 0; seed < worlds; ++seed) {
    Random random(scramble(seed));
    const std::vector<double> base = normal_elos(bots, 150, random);
    const std::vector<double> at_four = normal_elos(bots, factors.of_players, random);
    SimulatedDesign design(bots);
    std::array<std::vector<std::vector<double>>, levels> truths;
    for (int level = 0; level < levels; ++level) {
      const std::vector<double> own = normal_elos(bots, factors.of_apples, random);
      for (const int players : {2, 4}) {
        std::vector<double>& elos = truths[level].emplace_back(bots);
        for (std::size_t bot = 0; bot < bots; ++bot) {
          elos[bot] = base[bot] + own[bot] + (players == 4 ? at_four[bot] : 0);
        }
        const bool is_heavy = factors.is_uneven && level == 0 && players == 2;
        design.play({.players = players, .rules = {.apples = level}}, elos,
                    factors.rounds * (is_heavy ? 8 : 1), factors.luck, random);
      }
    }
    const auto comparisons = design.compare("factors");
    const FactorRatings::Levels& apples = comparisons->factors().each().back();
    std::array<std::vector<double>, levels> endless;
    for (int level = 0; level < levels; ++level) {
      endless[level] = endless_elos(truths[level], apples.rankings[level].centre);
    }
    const Table table = apples.effects(comparisons->ranked());
    const double share = 1.0 / worlds / double(table.rows.size());
    bool any_significant = false;
    for (const Row& row : table.rows) {
      const auto estimate_in = [&](std::string_view name) -> Estimate {
        const auto cells = row.begin() + column_named(table, name);
        return {std::get<double>(cells[0]), std::get<double>(cells[1]), std::get<double>(cells[2])};
      };
      const std::size_t bot = std::stoul(std::get<std::string>(row[0]));
      const double here = endless[std::get<std::int64_t>(row[1])][bot];
      const double elsewhere = (endless[0][bot] + endless[1][bot] + endless[2][bot] - here) / 2;
      record.ratings += interval_holds(estimate_in("elo"), here) ? share : 0;
      record.effects += interval_holds(estimate_in("effect"), here - elsewhere) ? share : 0;
      any_significant = any_significant || std::get<bool>(row.back());
    }
    record.any_significant += any_significant ? 1.0 / worlds : 0;
  }
  return record;
}

}  // namespace snakeladder
