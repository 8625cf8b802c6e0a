// Quick versions of what statistics_bench shows. With few worlds, the bounds must allow for chance.
#include <gtest/gtest.h>

#include "tests/rating/ladder_simulation.hpp"

namespace snakeladder {
namespace {

TEST(Ladder, IsAsExactAsRoundRobinOnEveryField) {
  double ratios = 0;
  double coverage = 0;
  double leads = 0;
  const std::vector<Field> fields = all_fields();
  for (Field field : fields) {
    const bool is_large = field.matches >= 100'000;
    field.matches /= is_large ? 2 : 4;
    const int worlds = is_large ? 1 : 24;
    const Accuracy ladder = accuracy_of<Matchmaker>(field, worlds);
    const double ratio = ladder.error / accuracy_of<RoundRobin>(field, worlds).error;
    EXPECT_LT(ratio, 1.4) << field.name;
    EXPECT_GT(ladder.coverage, 0.88) << field.name;
    EXPECT_GT(ladder.rank_coverage, 0.9) << field.name;
    EXPECT_LT(ladder.largest_share, 2) << field.name;
    ratios += ratio;
    coverage += ladder.coverage;
    leads += ladder.lead_coverage;
  }
  const auto count = double(fields.size());
  EXPECT_LT(ratios / count, 1.02);
  EXPECT_NEAR(coverage / count, 0.955, 0.015);
  EXPECT_NEAR(leads / count, 0.96, 0.02);
}

TEST(Ladder, OrdersASpreadFieldInFewerMatchesThanRoundRobin) {
  EXPECT_LT(matches_to_order<Matchmaker>(24), matches_to_order<RoundRobin>(24) * 6 / 10);
}

TEST(Ladder, GivesABotThatAlwaysLosesNoMoreThanAnEvenShare) {
  Season<Matchmaker> season({"", spread(6, 100, {-1e5})}, 1);
  season.play_until(7000);
  EXPECT_LE(season.seats.back(), 1000);
  EXPECT_GE(season.seats.back(), 250);
}

TEST(Ladder, SeatsANewBotFirstAndARemovedOneNever) {
  Season<Matchmaker> season({"", spread(9, 200), 0, 3, {}, 0, 1}, 1);
  season.play_until(1200);
  season.set_active(1, 9);
  season.seats.assign(9, 0);
  season.play_until(1230);
  EXPECT_EQ(season.seats[8], 10);
  season.play_until(2400);
  EXPECT_EQ(season.seats[0], 0);
}

TEST(Ladder, FindsTheBestBotsQuicklyAndRightly) {
  for (const auto& [count, most] : {std::pair(1U, 1000), std::pair(8U, 3200)}) {
    const GoalRecord record = record_of_goal(spread_field(), {.best = BestBots{count}}, 21);
    EXPECT_LE(record.median_matches, most);
    EXPECT_GE(record.right, 0.85);
  }
}

TEST(Ladder, StopsSoonAfterTheErrorsAreSmall) {
  // A bot among equals needs about (680 / error)^2 matches, and (7/8)^2 of that against a mean
  // of 8.
  const GoalRecord record = record_of_goal({"", spread(8, 0)}, {.error = 30}, 5);
  EXPECT_NEAR(double(record.median_matches), 4 * 514 * 0.77, 300);
  EXPECT_NEAR(record.median_forecast, 1, 0.25);
}

}  // namespace
}  // namespace snakeladder
