#include <gtest/gtest.h>

#include "runner/rating/estimate.hpp"
#include "runner/rating/information.hpp"
#include "tests/rating/simulation.hpp"

namespace snakeladder {
namespace {

double gap_after(int wins, int draws, int losses, double prior) {
  PairTotals totals(2);
  for (const auto& [count, place] :
       {std::pair(wins, 2.0), std::pair(draws, 1.0), std::pair(losses, 0.0)}) {
    for (int match = 0; match < count; ++match) {
      totals.add(std::array{Placing{0, 1}, Placing{1, place}});
    }
  }
  const Fit fit = fit_strengths(totals, {prior});
  return (fit.strengths[0] - fit.strengths[1]) * elo_per_strength;
}

TEST(Fit, GivesTheKnownAnswers) {
  EXPECT_NEAR(gap_after(60, 20, 20, 0), 147.19, 0.005);
  EXPECT_NEAR(gap_after(100, 0, 0, 1000), 1194, 0.5);
  EXPECT_NEAR(gap_after(0, 50, 0, 1000), 0, 1e-9);
}

TEST(Fit, IntervalsCoverTheTruth) {
  for (const std::size_t players : {2, 4, 8}) {
    for (const auto& [repeated, seat_elo] :
         {std::pair(0.0, 0.0), std::pair(0.7, 0.0), std::pair(0.0, 50.0)}) {
      const double coverage =
          mean_coverage(players, {.repeated = repeated, .seat_elo = seat_elo}, 100, 120);
      EXPECT_NEAR(coverage, 0.95, 0.02) << players << " players, " << repeated << ", " << seat_elo;
    }
  }
}

TEST(Fit, IntervalsCoverTheTruthAtTablesWithCopies) {
  EXPECT_NEAR(coverage_with_copies(4, {.repeated = 0.7}, 10, 250), 0.95, 0.025);
}

TEST(Fit, EstimatesThePriorFromTheSpread) {
  for (const double deviation : {100.0, 700.0}) {
    Random random(1);
    World world(normal_elos(100, deviation, random), {}, 1);
    for (int round = 0; round < 100; ++round) {
      world.play_random_round(2);
    }
    EXPECT_NEAR(fit_strengths(world.totals, {.estimated = true}).prior_deviation,
                std::max(400.0, deviation), 90);
  }
}

// Against an anchor, a bot's error is by definition that of its gap to the anchor. With 300 bots
// the matrix has several panels, and the scatter is a list of pairs at first and whole later.
TEST(Intervals, GapsAgreeWithAnchoredErrors) {
  Random random(3);
  World world(normal_elos(300, 200, random), {.repeated = 0.5}, 3);
  for (const int rounds : {15, 120}) {
    for (int round = 0; round < rounds; ++round) {
      world.play_random_round(2);
    }
    const Rated centred = world.rate({}, numbers_below(300));
    for (const std::size_t anchor : {0, 170, 299}) {
      const Rated anchored = world.rate({}, std::array{anchor});
      EXPECT_NEAR(anchored.intervals.error(anchor), 0, 1e-4);
      for (const std::size_t bot : {1, 127, 128, 298}) {
        EXPECT_NEAR(centred.intervals.gap_error(bot, anchor), anchored.intervals.error(bot), 1e-6);
      }
    }
  }
}

TEST(Information, EstimatesTheTotalVarianceOfALargeField) {
  // In a round robin of n equals with one match a pair, each of n - 1 contrasts has information n
  // / 4.
  for (const std::size_t bots : {100, 400}) {
    PairTotals totals(bots);
    for (std::size_t one = 0; one < bots; ++one) {
      for (std::size_t other = 0; other < one; ++other) {
        totals.add(std::array{Placing{one, 1}, Placing{other, 1}});
      }
    }
    const Information information(totals, std::vector<double>(bots), 0);
    EXPECT_NEAR(information.total_variance(), 4 * double(bots - 1) / double(bots),
                bots > 256 ? 0.3 : 1e-6);
  }
}

TEST(Sprt, GivesTheKnownAnswers) {
  EXPECT_NEAR(log_likelihood_ratio({223, 9863, 21279, 10037, 246}, {0.5, 2.5}), -3.07, 0.005);
  EXPECT_NEAR(log_likelihood_ratio({871, 26175, 55983, 26678, 821}, {0, 2}), -4.98, 0.005);
  const Advantage ahead = advantage_of({34, 54, 63, 64, 75});
  EXPECT_NEAR(ahead.elo, 55.58, 0.005);
  EXPECT_NEAR(ahead.error, 27.65, 0.005);
  const Advantage behind = advantage_of({332, 433, 498, 333, 334});
  EXPECT_NEAR(behind.elo, -8.64, 0.005);
  EXPECT_NEAR(behind.error, 10.33, 0.005);
  EXPECT_NEAR(behind.likelihood_of_superiority, 0.0505, 0.00005);
}

TEST(Sprt, StaysFiniteWhenAllGroupsEndAlike) {
  for (const PairCounts& counts :
       {PairCounts{}, PairCounts{0, 0, 0, 0, 50}, PairCounts{0, 0, 50, 0, 0}}) {
    const Advantage advantage = advantage_of(counts);
    EXPECT_TRUE(std::isfinite(advantage.elo + advantage.error + log_likelihood_ratio(counts, {})));
  }
}

TEST(Sprt, ASweepOfFiveGroupsIsNotTakenAsPrecise) {
  // Wilson's lower bound for 5 of 5 is 56.6%, or 45.8 Elo.
  const Advantage advantage = advantage_of({0, 0, 0, 0, 5});
  EXPECT_NEAR(advantage.elo - advantage.error, 45.8, 0.1);
}

TEST(Sprt, ErrsAboutAsOftenAsItIsAllowedTo) {
  const Hypotheses hypotheses{.elo1 = 60};
  EXPECT_NEAR(share_of_h1(0, hypotheses, 600), 0.05, 0.025);
  EXPECT_NEAR(share_of_h1(60, hypotheses, 600), 0.95, 0.025);
}

TEST(GroupedRatio, TakesGroupsAsTheIndependentUnit) {
  GroupedRatio ratio;
  for (const double amount : {0, 10, 0, 10}) {
    ratio.add_group(amount, 10);
  }
  // The mean of 0, 1, 0, 1 has a standard error of 0.2887, and t(0.975, 3) is 3.182.
  EXPECT_NEAR(ratio.as_mean().high, 0.5 + 3.182 * 0.2887, 0.001);
  // Wilson's interval for 0 of 20.
  EXPECT_NEAR(share_estimate(0, 0, 20).high, 0.1611, 0.0001);
}

}  // namespace
}  // namespace snakeladder
