// The spread of a board and the effects of a factor, against known truths.
#include <gtest/gtest.h>

#include "tests/analysis/design_simulation.hpp"

namespace snakeladder {
namespace {

TEST(SpreadTest, HoldsTheTruthAndLeavesOutTheNoise) {
  // The fitted ratings of these equal bots have a deviation of about 55 Elo.
  const SimulatedBoard board{.rounds = 30, .luck = {.repeated = 0.7}};
  const SpreadRecord equal = record_of_spread(board, 0, 100);
  EXPECT_GT(equal.coverage, 0.9);
  EXPECT_LT(equal.mean, 25);
  const SpreadRecord apart = record_of_spread(board, 120, 200);
  EXPECT_NEAR(apart.coverage, 0.95, 0.04);
  EXPECT_NEAR(apart.of_cost, 0.95, 0.04);
  EXPECT_NEAR(apart.mean, 120, 10);
}

TEST(SpreadTest, HasOnlyALowerBoundAfterAPerfectScore) {
  Random random(1);
  SimulatedDesign design(2);
  design.play({}, {0, 5000}, 100, {}, random);
  const Spread spread = design.compare("boards")->ranking().spread;
  EXPECT_GT(spread.deviation.low, 100);
  EXPECT_TRUE(std::isinf(spread.deviation.high));
  EXPECT_NEAR(spread.matches_needed(1).value, 3.84, 0.1);
}

TEST(SpreadTest, AShortPerfectScoreShowsAsMuchAsTheRankingsBound) {
  Random random(1);
  SimulatedDesign design(2);
  design.play({}, {0, 5000}, 10, {}, random);
  const Spread spread = design.compare("boards")->ranking().spread;
  // Ten groups show odds of 10 / 1.96^2 to 1, which is a lead of 166 Elo.
  EXPECT_NEAR(spread.deviation.low, 166.2 / std::sqrt(2), 1);
  EXPECT_GE(spread.deviation.value, spread.deviation.low);
}

TEST(EffectTest, HoldsTheTruth) {
  const EffectRecord record = record_of_effects({.of_apples = 100, .rounds = 20}, 30);
  EXPECT_NEAR(record.ratings, 0.96, 0.03);
  EXPECT_NEAR(record.effects, 0.96, 0.03);
}

TEST(EffectTest, UnevenPlayLendsNoEffectFromAnotherFactor) {
  const EffectRecord record =
      record_of_effects({.of_players = 300, .rounds = 20, .is_uneven = true}, 20);
  EXPECT_GT(record.effects, 0.92);
  EXPECT_LT(record.any_significant, 0.16);
}

}  // namespace
}  // namespace snakeladder
