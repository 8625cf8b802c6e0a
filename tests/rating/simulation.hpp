// Simulated bots of known strength, for the tests and the benchmark of the statistics.
#pragma once

#include <numeric>
#include <random>

#include "runner/rating/matchmaker.hpp"
#include "runner/rating/sprt.hpp"

namespace snakeladder {

class World {
 public:
  struct Traits {
    std::size_t bots = 16;
    std::size_t players = 2;
    double deviation = 200;  // Elo
    double repeated = 0;     // the chance that a match has the luck of its group's first
    double seat_elo = 0;     // for seat 0
  };

  World(const Traits& traits, std::uint64_t seed)
      : totals(traits.bots), traits_(traits), random_(seed) {
    for (std::size_t bot = 0; bot < traits.bots; ++bot) {
      const double radius = std::sqrt(-2 * std::log(uniform()));
      truth.push_back(traits.deviation * radius * std::cos(2 * std::numbers::pi * uniform()));
    }
    const double mean = std::reduce(truth.begin(), truth.end()) / double(traits.bots);
    for (double& elo : truth) {
      elo -= mean;
    }
  }

  // Gumbel luck makes every pair's odds exactly Bradley and Terry's.
  std::span<const std::vector<Placing>> play_group(std::span<const std::size_t> table) {
    std::vector<double> first_luck(table.size());
    for (std::size_t rotation = 0; rotation < table.size(); ++rotation) {
      const bool repeats = rotation > 0 && uniform() < traits_.repeated;
      std::vector<Placing> match;
      for (std::size_t at = 0; at < table.size(); ++at) {
        const double luck = repeats ? first_luck[at] : -std::log(-std::log(uniform()));
        first_luck[at] = rotation == 0 ? luck : first_luck[at];
        const double elo = truth[table[at]] + (at == rotation ? traits_.seat_elo : 0);
        match.push_back({table[at], -(elo / elo_per_strength + luck)});
      }
      totals.add(matches.emplace_back(std::move(match)));
    }
    return std::span(matches).last(table.size());
  }

  void play_random_round() {
    std::vector<std::size_t> order(traits_.bots);
    std::iota(order.begin(), order.end(), 0);
    random_.shuffle<std::size_t>(order);
    for (std::size_t at = 0; at + traits_.players <= order.size(); at += traits_.players) {
      play_group(std::span(order).subspan(at, traits_.players));
    }
  }

  // The share of bots whose interval holds the truth.
  double coverage(Prior prior) const {
    const Fit fit = fit_strengths(totals, prior);
    const auto errors =
        interval_errors(totals, fit, Centre(traits_.bots, 1.0 / double(traits_.bots)),
                        [&](const MatchVisitor& visit) {
                          for (std::size_t at = 0; at < matches.size(); ++at) {
                            visit(static_cast<std::int64_t>(at / traits_.players), matches[at]);
                          }
                        });
    double covered = 0;
    for (std::size_t bot = 0; bot < traits_.bots; ++bot) {
      covered +=
          std::abs(fit.strengths[bot] * elo_per_strength - truth[bot]) <= errors[bot] ? 1 : 0;
    }
    return covered / double(traits_.bots);
  }

  double kendall_tau(const Fit& fit) const {
    double sum = 0;
    for (std::size_t one = 0; one < traits_.bots; ++one) {
      for (std::size_t other = 0; other < one; ++other) {
        sum +=
            (truth[one] - truth[other]) * (fit.strengths[one] - fit.strengths[other]) > 0 ? 1 : -1;
      }
    }
    return 2 * sum / double(traits_.bots * (traits_.bots - 1));
  }

  double uniform() { return (double(random_.next() >> 11U) + 0.5) * 0x1p-53; }
  Random& random() { return random_; }

  std::vector<double> truth;
  PairTotals totals;
  std::vector<std::vector<Placing>> matches;

 private:
  Traits traits_;
  Random random_;
};

inline double mean_coverage(const World::Traits& traits, int rounds, int worlds) {
  double sum = 0;
  for (int seed = 0; seed < worlds; ++seed) {
    World world(traits, seed);
    for (int round = 0; round < rounds; ++round) {
      world.play_random_round();
    }
    sum += world.coverage({});
  }
  return sum / worlds;
}

struct Race {
  double matches = 0;   // until the mean tau over the worlds reaches 0.95
  double coverage = 0;  // at that point
};

// 64 bots with a deviation of 400 Elo, two to a match. The worlds advance together.
inline Race race_to_tau(bool by_ladder, int world_count) {
  constexpr std::size_t bots = 64;
  struct Runner {
    World world;
    Matchmaker matchmaker;
    Fit fit{.prior_deviation = Prior().deviation};
    std::int64_t fitted_at = 0;
    std::vector<std::vector<std::size_t>> round{};
  };
  std::vector<std::size_t> everyone(bots);
  std::iota(everyone.begin(), everyone.end(), 0);
  std::vector<Runner> runners;
  for (int seed = 0; seed < world_count; ++seed) {
    runners.push_back({World({.bots = bots, .deviation = 400}, seed), Matchmaker(2, ~seed)});
    runners.back().matchmaker.set_active(everyone);
  }

  const auto play_group = [&](Runner& runner) {
    auto& [world, matchmaker, fit, fitted_at, round] = runner;
    if (by_ladder) {
      for (const auto& match : world.play_group(matchmaker.next_table())) {
        matchmaker.observe(match);
      }
      if (refit_is_due(std::ssize(world.matches), fitted_at, bots)) {
        fit = fit_strengths(world.totals, {fit.prior_deviation, true}, fit.strengths);
        matchmaker.adopt(world.totals, fit);
        fitted_at = std::ssize(world.matches);
      }
      return;
    }
    if (round.empty()) {
      for (std::size_t pair = 0; pair < bots * bots; ++pair) {
        if (pair / bots < pair % bots) {
          round.push_back({pair / bots, pair % bots});
        }
      }
      world.random().shuffle<std::vector<std::size_t>>(round);
    }
    world.play_group(round.back());
    round.pop_back();
  };

  const Prior prior{.estimated = by_ladder};
  Race race;
  for (double tau = 0; tau < 0.95 && race.matches < 50'000;) {
    race.matches += tau < 0.94 ? 200 : 40;
    tau = 0;
    for (Runner& runner : runners) {
      while (double(runner.world.matches.size()) < race.matches) {
        play_group(runner);
      }
      tau += runner.world.kendall_tau(fit_strengths(runner.world.totals, prior)) / world_count;
    }
  }
  for (const Runner& runner : runners) {
    race.coverage += runner.world.coverage(prior) / world_count;
  }
  return race;
}

// How often the test accepts H1 for a bot that is truly this much stronger.
inline double share_of_h1(double elo, const Hypotheses& hypotheses, int tests) {
  constexpr double draws = 0.1;
  const double wins = expected_score(elo / elo_per_strength) - draws / 2;
  World world({}, 7);
  const auto half_points = [&] {
    const double luck = world.uniform();
    return (luck < wins ? 1 : 0) + (luck < wins + draws ? 1 : 0);
  };
  double accepted = 0;
  for (int test = 0; test < tests; ++test) {
    PairCounts counts{};
    Verdict verdict = Verdict::undecided;
    while (verdict == Verdict::undecided) {
      ++counts[half_points() + half_points()];
      verdict = verdict_on(counts, hypotheses);
    }
    accepted += verdict == Verdict::h1 ? 1 : 0;
  }
  return accepted / tests;
}

}  // namespace snakeladder
