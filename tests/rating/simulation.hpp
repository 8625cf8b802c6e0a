// The coverage of intervals and the errors of the sequential test, on simulated bots.
#pragma once

#include "runner/rating/sprt.hpp"
#include "runner/schedule/pairings.hpp"
#include "tests/rating/world.hpp"

namespace snakeladder {

// The share of intervals that hold the truth, once play(world) has played each world's matches.
template <typename Play>
double coverage_in_worlds(const std::vector<std::size_t>& bots, const Luck& luck, int worlds,
                          Play play) {
  double covered = 0;
  for (int seed = 0; seed < worlds; ++seed) {
    Random random(scramble(seed));
    World world(normal_elos(bots.size(), 200, random), luck, random.next());
    play(world);
    const Rated rated = world.rate({}, bots);
    const std::vector<double> truth = world.true_elos(rated.centre.members());
    for (const std::size_t bot : bots) {
      covered += rated.covers(bot, truth[bot]) ? 1 : 0;
    }
  }
  return covered / double(bots.size()) / worlds;
}

// That share with 16 bots, in rounds that are dealt at random.
inline double mean_coverage(std::size_t players, const Luck& luck, int rounds, int worlds) {
  return coverage_in_worlds(numbers_below(16), luck, worlds, [&](World& world) {
    for (int round = 0; round < rounds; ++round) {
      world.play_random_round(players);
    }
  });
}

// The same for `format = "mixtures"`, with 4 bots. Each round has all of their tables.
inline double coverage_with_copies(int players, const Luck& luck, int rounds, int worlds) {
  const std::vector<std::size_t> bots = numbers_below(4);
  const Pairings pairings(Pairings::Kind::with_copies,
                          {EntrantId{0}, EntrantId{1}, EntrantId{2}, EntrantId{3}}, players, 1);
  std::vector<std::size_t> table(players);
  return coverage_in_worlds(bots, luck, worlds, [&](World& world) {
    for (int round = 0; round < rounds; ++round) {
      for (std::int64_t position = 0; position < pairings.tables_per_round(); ++position) {
        std::ranges::transform(pairings.table(round, position), table.begin(),
                               [](EntrantId bot) { return index(bot); });
        world.play_group(table);
      }
    }
  });
}

// How often the test accepts H1 for a bot that is truly this much stronger.
inline double share_of_h1(double elo, const Hypotheses& hypotheses, int tests) {
  constexpr double draws = 0.1;
  const double wins = expected_score(elo / elo_per_strength) - draws / 2;
  Random random(7);
  const auto half_points = [&] {
    const double luck = uniform(random);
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
