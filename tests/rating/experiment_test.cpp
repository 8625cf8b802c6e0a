#include <gtest/gtest.h>

#include "tests/rating/experiment_simulation.hpp"
#include "tests/rating/tuning_simulation.hpp"

namespace snakeladder {
namespace {

TEST(Scenarios, ALargeOneDoesNotDrownASmallOne) {
  ScenarioTotals totals(2);
  for (int match = 0; match < 1010; ++match) {
    totals.add(match < 10 ? 0 : 1, std::array{Placing{0, match < 10 ? 1.0 : 3.0}, Placing{1, 2}});
  }
  EXPECT_NEAR(fit_strengths(totals.sum(), {}).strengths[0], 0, 1e-9);
}

TEST(Scenarios, OverallIntervalsCoverTheTruth) {
  EXPECT_NEAR(coverage_over_scenarios({{2, 100}, {8, 100}}, 100, 80), 0.955, 0.02);
  EXPECT_NEAR(coverage_over_scenarios({{2, 15}, {4, 150}}, 0, 80), 0.965, 0.025);
}

TEST(Scenarios, ManyWithFewGroupsEachDoNotShrinkTheIntervals) {
  for (const int rounds : {1, 2}) {
    EXPECT_GT(coverage_over_scenarios({110, {2, rounds}}, 0, 20), 0.92) << rounds;
  }
}

TEST(PairedScores, IntervalsCoverTheTrueGainWhateverThePool) {
  for (const SimulatedPool& pool : {SimulatedPool{{0}}, SimulatedPool{{-900, -100, 300}, 2, 0.7},
                                    SimulatedPool{{-400, 0, 100, 600}, 4}}) {
    EXPECT_NEAR(pool.coverage(80, 100, 500), 0.95, 0.025);
  }
}

TEST(PairedScores, EqualScoresGiveNoGainAndASweepAFiniteOne) {
  PairedScores same;
  PairedScores sweep;
  for (int table = 0; table < 30; ++table) {
    const float score = float(table % 3) / 2;
    same.add_table(0, std::array{PairedScores::Meeting{0, score, score}});
    sweep.add_table(0, std::array{PairedScores::Meeting{0, 1, 0}});
  }
  EXPECT_EQ(same.advantage().elo, 0);
  EXPECT_LT(same.advantage().error, 25);
  EXPECT_TRUE(std::isfinite(sweep.advantage().elo));
  EXPECT_GT(sweep.advantage().error, 300);
  EXPECT_GT(sweep.advantage().elo, sweep.advantage().error);
  EXPECT_EQ(same.advantage().bound, Bound::none);
  // Wilson's lower bound for 30 of 30 is 88.65%.
  EXPECT_EQ(describe(sweep.advantage()), ">357.1");
}

TEST(Advantage, OnlyACleanSweepIsShownAsABound) {
  EXPECT_EQ(describe(advantage_of({0, 0, 0, 0, 250})), ">725.4");
  EXPECT_EQ(describe(advantage_of({250, 0, 0, 0, 0})), "<-725.4");
  EXPECT_EQ(describe(advantage_of({34, 54, 63, 64, 75})), "55.6 +- 27.7");
  EXPECT_EQ(advantage_of({0, 0, 0, 1, 249}).bound, Bound::none);
}

// `kinds` are rock, paper and scissors, and 3 for a bot that beats them all.
std::vector<Estimate> shares_among(std::vector<int> kinds) {
  return find_equilibrium(kinds.size(),
                          [&](std::size_t one, std::size_t other) {
                            const std::array<double, 3> by_cycle{0.5, 0.9, 0.1};
                            const bool in_cycle = kinds[one] != 3 && kinds[other] != 3;
                            return UncertainScore{
                                in_cycle ? by_cycle[(kinds[one] + 3 - kinds[other]) % 3]
                                         : 0.4 + 0.2 * (kinds[one] == 3),
                                0.01};
                          })
      .shares;
}

TEST(Equilibrium, GivesTheKnownAnswers) {
  using Case = std::pair<std::vector<int>, std::vector<double>>;
  for (const auto& [kinds, expected] :
       {Case{{0, 1, 2}, {2, 2, 2}}, Case{{0, 0, 1, 2}, {1, 1, 2, 2}},
        Case{{0, 1, 3, 2}, {0, 0, 6, 0}}, Case{{1, 1, 1}, {2, 2, 2}}}) {
    const std::vector<Estimate> shares = shares_among(kinds);
    for (std::size_t bot = 0; bot < kinds.size(); ++bot) {
      EXPECT_NEAR(shares[bot].value, expected[bot] / 6, 1e-5);
    }
  }
  // Nothing says which of two rocks is the better.
  EXPECT_LT(shares_among({0, 0, 1, 2})[0].low, 0.01);
  EXPECT_GT(shares_among({0, 0, 1, 2})[2].low, 0.3);
}

TEST(Equilibrium, NoBotBeatsItInAnyField) {
  for (std::uint64_t seed = 0; seed < 12; ++seed) {
    const auto found = find_equilibrium(2 + 5 * seed, [&](std::size_t one, std::size_t other) {
      const double lead =
          double(scramble(seed + 100 * std::min(one, other) + 10'000 * std::max(one, other)) % 5) /
              4 -
          0.5;
      return UncertainScore{0.5 + (one < other ? lead : -lead), 0};
    });
    EXPECT_NEAR(std::ranges::max(found.scores), 0.5, 1e-5) << seed;
  }
}

TEST(PairedScores, TheirTestErrsAboutAsOftenAsItIsAllowedTo) {
  const Hypotheses hypotheses{.elo1 = 60};
  for (const SimulatedPool& pool : {SimulatedPool{{-500, 0, 100}}, SimulatedPool{{}, 4}}) {
    EXPECT_NEAR(pool.share_of_h1(0, hypotheses, 300), 0.045, 0.03);
    EXPECT_NEAR(pool.share_of_h1(60, hypotheses, 300), 0.955, 0.03);
  }
}

TEST(Tuner, LeavesLittleOfTheLossOnEachKindOfProblem) {
  constexpr std::array<double, tuning_problems.size()> most{4, 5, 9, 16, 3, 3, 9, 8, 4, 8, 4};
  for (std::size_t at = 0; at < most.size(); ++at) {
    EXPECT_LT(record_of_tuning(tuning_problems[at], 4000, 12).loss, most[at])
        << tuning_problems[at];
  }
}

TEST(Tuner, FindsTheBestOfAFewValuesAndNeverPlaysOneAgainstItself) {
  for (const std::int64_t values : {2, 3, 5, 8}) {
    const SmallIntegerRecord record = record_of_small_integer(values, 30, 800, 40);
    EXPECT_GT(record.right, 0.8) << values;
    EXPECT_EQ(record.equal_trials, 0) << values;
    EXPECT_GT(record_of_small_integer(values, 100, 800, 40).right, 0.97) << values;
  }
  EXPECT_EQ(record_of_small_integer(40, 100, 800, 10).equal_trials, 0);
}

TEST(Tuner, FindsABestValueThatLiesBeyondTheWorst) {
  const TuningProblem problem{{0}, {2}, [](const TuningPoint& point) {
                                return std::array{100, 400, 0}[std::lround(2 * point[0])];
                              }};
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    Random random(scramble(seed));
    Tuner tuner(problem.start, problem.steps, 400, seed);
    play_trials(tuner, problem, 400, random);
    EXPECT_EQ(tuner.answer()[0], 1) << seed;
  }
}

TEST(Tuner, LosesLittleByGoingOnFromAnEarlierSearch) {
  for (const std::string_view name : {"bowl", "integers"}) {
    const double of_new_matches_alone = record_of_tuning(name, 400, 12).loss;
    EXPECT_LT(record_of_tuning(name, 4000, 12, 3600).loss, of_new_matches_alone / 2) << name;
  }
}

TEST(Tuner, SaysWhichParametersMattered) {
  const TuningRecord record = record_of_tuning("no effect", 4000, 20);
  EXPECT_LT(record.first_mattered, 0.11);
  EXPECT_GT(record.any_mattered, 0.94);
}

}  // namespace

}  // namespace snakeladder
