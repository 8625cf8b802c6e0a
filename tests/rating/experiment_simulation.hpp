// Simulations of scenarios, sweeps and the equilibrium.
#pragma once

#include "runner/rating/equilibrium.hpp"
#include "runner/rating/normal.hpp"
#include "runner/rating/paired_scores.hpp"
#include "tests/rating/world.hpp"

namespace snakeladder {

// Places by strength and luck, so that each pair follows the logistic odds.
inline std::vector<Placing> simulated_match(std::span<const std::size_t> table,
                                            std::span<const double> elos, Random& random) {
  std::vector<Placing> match;
  for (const std::size_t bot : table) {
    match.push_back({bot, std::log(-std::log(draw_uniform(random) * (1 - 1e-12))) -
                              elos[bot] / elo_per_strength});
  }
  return match;
}

struct SimulatedScenario {
  std::size_t players;
  int rounds;  // each deals all 16 bots into tables
};

// The share of overall intervals that hold the truth: what endless rounds of all scenarios would
// give. Each bot's strength differs between scenarios with this deviation.
inline double coverage_over_scenarios(const std::vector<SimulatedScenario>& scenarios,
                                      double deviation, int worlds) {
  constexpr std::size_t bots = 16;
  double covered = 0;
  for (int seed = 0; seed < worlds; ++seed) {
    Random random(scramble(seed));
    const std::vector<double> usual = normal_elos(bots, 200, random);
    ScenarioTotals totals(bots);
    PairTotals endless(bots);
    std::vector<std::tuple<std::int64_t, std::size_t, std::vector<Placing>>> matches;
    std::int64_t group = 0;
    for (std::size_t scenario = 0; scenario < scenarios.size(); ++scenario) {
      const auto [players, rounds] = scenarios[scenario];
      std::vector<double> elos = usual;
      std::ranges::for_each(elos, [&](double& elo) { elo += deviation * draw_normal(random); });
      for (std::size_t pair = 0; pair < bots * bots; ++pair) {
        if (const std::size_t one = pair / bots, other = pair % bots; one != other) {
          PairTotals win(bots);
          win.add(std::array{Placing{one, 1}, Placing{other, 2}});
          endless.add(win, expected_score((elos[one] - elos[other]) / elo_per_strength));
        }
      }
      std::vector<std::size_t> order = numbers_below(bots);
      for (int round = 0; round < rounds; ++round) {
        random.shuffle<std::size_t>(order);
        for (std::size_t at = 0; at < bots; ++at) {
          group += at % players == 0 ? 1 : 0;
          matches.emplace_back(
              group, scenario,
              simulated_match(std::span(order).subspan(at - at % players, players), elos, random));
          totals.add(scenario, std::get<2>(matches.back()));
        }
      }
    }
    const PairTotals& sum = totals.sum();
    const Fit fit = fit_strengths(sum, {});
    GroupScatter scatter(fit.strengths, totals);
    for (const auto& [its_group, scenario, match] : matches) {
      scatter.add(its_group, match, scenario);
    }
    scatter.close_group();
    const Centre centre(Tiers(sum), fit.strengths, numbers_below(bots));
    const Intervals intervals(sum, fit, scatter, centre, Intervals::Scope::ratings);
    const std::vector<double> truth = fit_strengths(endless, {0}).strengths;
    const double offset = (std::reduce(truth.begin(), truth.end()) -
                           std::reduce(fit.strengths.begin(), fit.strengths.end())) /
                          bots;
    for (std::size_t bot = 0; bot < bots; ++bot) {
      covered += std::abs(fit.strengths[bot] + offset - truth[bot]) * elo_per_strength <=
                         intervals.error(bot)
                     ? 1
                     : 0;
    }
  }
  return covered / bots / worlds;
}

// A candidate and a baseline at the tables of a pool.
struct SimulatedPool {
  std::vector<double> opponents;  // their Elo above the baseline
  std::size_t players = 2;
  double shared_luck = 0;  // the chance that a match has the same luck for both

  void play_table(double gain, PairedScores& scores, Random& random) const {
    std::vector<PairedScores::Meeting> meetings;
    std::vector<double> elos{0};
    while (elos.size() < players) {
      const std::size_t opponent = (scores.tables() + elos.size()) % opponents.size();
      meetings.push_back({static_cast<std::uint32_t>(opponent), 0, 0});
      elos.push_back(opponents[opponent]);
    }
    const std::vector<std::size_t> table = numbers_below(players);
    for (std::size_t rotation = 0; rotation < players; ++rotation) {
      Random luck(random.next());
      Random other_luck = draw_uniform(random) < shared_luck ? luck : Random(random.next());
      elos[0] = gain;
      const auto own = simulated_match(table, elos, luck);
      elos[0] = 0;
      const auto other = simulated_match(table, elos, other_luck);
      for (std::size_t seat = 1; seat < players; ++seat) {
        meetings[seat - 1].candidate +=
            float(score_against(own[0].place, own[seat].place) / double(players));
        meetings[seat - 1].baseline +=
            float(score_against(other[0].place, other[seat].place) / double(players));
      }
    }
    scores.add_table(0, meetings, double(players));
  }

  // How often the sequential test accepts H1. Without opponents the two meet, the candidate in one
  // seat and the baseline in all others.
  double share_of_h1(double gain, const Hypotheses& hypotheses, int tests) const {
    Random random(6);
    const double times = opponents.empty() ? 2 : 1;
    double accepted = 0;
    for (int test = 0; test < tests; ++test) {
      PairedScores scores;
      Verdict verdict = Verdict::undecided;
      while (verdict == Verdict::undecided) {
        for (const std::int64_t next = scores.tables() + 1 + scores.tables() / 100;
             scores.tables() < next;) {
          opponents.empty() ? play_among_copies(gain, scores, random)
                            : play_table(gain, scores, random);
        }
        verdict = hypotheses.verdict_at(
            scores.log_likelihood_ratio({times * hypotheses.elo0, times * hypotheses.elo1}));
      }
      accepted += verdict == Verdict::h1 ? 1 : 0;
    }
    return accepted / tests;
  }

  void play_among_copies(double gain, PairedScores& scores, Random& random) const {
    std::vector<double> elos(players);
    elos[0] = gain;
    double score = 0;
    for (std::size_t rotation = 0; rotation < players; ++rotation) {
      const auto match = simulated_match(numbers_below(players), elos, random);
      for (std::size_t seat = 1; seat < players; ++seat) {
        score += score_against(match[0].place, match[seat].place) / double(players * (players - 1));
      }
    }
    scores.add_table(0, std::array{PairedScores::Meeting{0, float(score), float(1 - score)}},
                     double(players) / 2);
  }

  double coverage(double gain, int tables, int worlds) const {
    Random random(5);
    double covered = 0;
    for (int world = 0; world < worlds; ++world) {
      PairedScores scores;
      while (scores.tables() < tables) {
        play_table(gain, scores, random);
      }
      const Advantage found = scores.advantage();
      covered += std::abs(found.elo - gain) <= found.error ? 1 : 0;
    }
    return covered / worlds;
  }
};

// The share of intervals that hold the true share, over the bots that have one, among six bots
// whose scores lie anywhere from 0.2 to 0.8.
inline double coverage_of_equilibrium(int matches, int worlds) {
  constexpr std::size_t bots = 6;
  Random random(9);
  double covered = 0;
  double tried = 0;
  for (int world = 0; world < worlds; ++world) {
    std::array<std::array<double, bots>, bots> truth{};
    auto seen = truth;
    const double deviation = 0.5 / std::sqrt(matches);
    for (std::size_t one = 0; one < bots; ++one) {
      for (std::size_t other = 0; other < one; ++other) {
        truth[other][one] = 1 - (truth[one][other] = 0.2 + 0.6 * draw_uniform(random));
        seen[other][one] =
            1 - (seen[one][other] = truth[one][other] + deviation * draw_normal(random));
      }
    }
    const auto exact = find_equilibrium(bots, [&](std::size_t one, std::size_t other) {
      return UncertainScore{truth[one][other], 0};
    });
    const auto found = find_equilibrium(bots, [&](std::size_t one, std::size_t other) {
      return UncertainScore{seen[one][other], deviation};
    });
    for (std::size_t bot = 0; bot < bots; ++bot) {
      if (const double share = exact.shares[bot].value; share > 0) {
        ++tried;
        covered +=
            share >= found.shares[bot].low - 1e-3 && share <= found.shares[bot].high + 1e-3 ? 1 : 0;
      }
    }
  }
  return covered / tried;
}

}  // namespace snakeladder
