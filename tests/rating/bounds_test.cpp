// Ratings that few games decide, or that only wins or only losses do.
#include <gtest/gtest.h>

#include "runner/rating/estimate.hpp"
#include "tests/rating/hard_fields.hpp"

namespace snakeladder {
namespace {

// Made-up duels, in groups of equal matches.
class Duels {
 public:
  explicit Duels(std::size_t bots) : totals_(bots) {}

  // `score` is that of the first bot: 1, 0.5 or 0.
  Duels& add(std::size_t one, std::size_t other, double score, int groups, int matches_each = 1) {
    for (int group = 0; group < groups; ++group, ++groups_) {
      for (int match = 0; match < matches_each; ++match) {
        matches_.push_back({groups_, {Placing{one, 1 - score}, Placing{other, score}}});
        totals_.add(matches_.back().second);
      }
    }
    return *this;
  }
  Duels& add_even(std::size_t one, std::size_t other, int games) {
    return add(one, other, 1, games / 2).add(one, other, 0, games / 2);
  }

  Rated rate(const std::vector<std::size_t>& centre_on, Prior prior = {}) const {
    const Fit fit = fit_strengths(totals_, prior);
    GroupScatter scatter(fit.strengths);
    for (const auto& [group, placings] : matches_) {
      scatter.add(group, placings);
    }
    scatter.close_group();
    return rated_by(totals_, fit, scatter, centre_on);
  }

 private:
  PairTotals totals_;
  std::int64_t groups_ = 0;
  std::vector<std::pair<std::int64_t, std::array<Placing, 2>>> matches_;
};

std::vector<Bound> bounds_of(const Rated& rated) {
  std::vector<Bound> bounds(rated.elos.size());
  for (std::size_t bot = 0; bot < bounds.size(); ++bot) {
    bounds[bot] = rated.centre.bound(bot);
  }
  return bounds;
}

TEST(Bounds, APerfectScoreGivesWilsonsBoundOverItsGroups) {
  Duels duels(2);
  duels.add(0, 1, 1, 250, 2);
  const Rated above = duels.rate({1});
  EXPECT_EQ(bounds_of(above), (std::vector{Bound::lower, Bound::none}));
  EXPECT_NEAR(above.elos[0] - above.intervals.error(0), 725.4, 0.1);
  const Rated below = duels.rate({0});
  EXPECT_EQ(bounds_of(below), (std::vector{Bound::none, Bound::upper}));
  EXPECT_NEAR(below.elos[1] + below.intervals.error(1), -725.4, 0.1);
  // Around their mean, each is half as far out.
  const Rated both = duels.rate({0, 1});
  EXPECT_EQ(bounds_of(both), (std::vector{Bound::lower, Bound::upper}));
  EXPECT_NEAR(both.elos[0] - both.intervals.error(0), 362.7, 0.1);
  EXPECT_NEAR(both.elos[0] - both.elos[1] - both.intervals.gap_error(0, 1), 725.4, 0.1);
}

TEST(Bounds, ASetThatWonEverythingLeavesTheOthersAsTheyWere) {
  Duels duels(5);
  duels.add_even(0, 1, 400).add_even(1, 2, 400).add_even(0, 2, 400);
  const Rated alone = duels.rate({0, 1, 2});
  duels.add_even(3, 4, 400).add(3, 0, 1, 200).add(4, 1, 1, 200);
  const Rated all = duels.rate({0, 1, 2, 3, 4});
  EXPECT_EQ(bounds_of(all),
            (std::vector{Bound::none, Bound::none, Bound::none, Bound::lower, Bound::lower}));
  for (const std::size_t bot : {0, 1, 2}) {
    EXPECT_NEAR(all.elos[bot], alone.elos[bot], 0.5);
    EXPECT_NEAR(all.intervals.error(bot), alone.intervals.error(bot), 0.1);
  }
  // Wilson's bound for 400 wins is 807. The errors within the two tiers take a little off.
  EXPECT_NEAR(all.elos[3] - all.intervals.error(3), 760, 30);
  EXPECT_NEAR(all.intervals.gap_error(3, 4), 34, 1);
}

TEST(Bounds, AChainOfPerfectScoresHasSureRanks) {
  Duels duels(5);
  for (std::size_t bot = 0; bot < 4; ++bot) {
    duels.add(bot, bot + 1, 1, 40);
  }
  const std::vector<std::size_t> bots = numbers_below(5);
  const Rated rated = duels.rate(bots);
  EXPECT_EQ(bounds_of(rated),
            (std::vector{Bound::lower, Bound::lower, Bound::none, Bound::upper, Bound::upper}));
  // Wilson's bound for 40 wins is 407, and two such steps add up.
  EXPECT_NEAR(rated.elos[0] - rated.intervals.error(0), 2 * 407, 1);
  for (const std::size_t bot : bots) {
    const RankRange range = rank_range(bot, bots, rated.fit, rated.intervals);
    EXPECT_EQ(range.best, bot + 1);
    EXPECT_EQ(range.worst, bot + 1);
  }
}

TEST(Intervals, OneDrawBetweenTwoPoolsSaysLittleOfTheirGap) {
  Duels duels(4);
  duels.add_even(0, 1, 200).add_even(2, 3, 200).add(0, 2, 0.5, 1);
  EXPECT_NEAR(duels.rate({2}).intervals.error(0), 650, 10);
  EXPECT_NEAR(duels.rate({2}, {0}).intervals.error(0), 685, 10);
  EXPECT_NEAR(duels.rate({0, 1, 2, 3}).intervals.gap_error(1, 3), 650, 10);
}

// A far pool that is a twentieth of the field moves the mean by a twentieth of its own error.
TEST(Intervals, AThinLinkReachesTheRestThroughTheMean) {
  Duels duels(40);
  for (std::size_t bot = 1; bot < 38; ++bot) {
    duels.add_even(0, bot, 100);
  }
  duels.add_even(38, 39, 200).add(0, 38, 0.5, 1);
  EXPECT_NEAR(duels.rate(numbers_below(40), {0}).intervals.error(0), std::hypot(681 / 20.0, 11), 2);
}

TEST(Intervals, NoErrorIsWiderThanThePriors) {
  for (const double deviation : {100.0, 1000.0}) {
    for (int seed = 0; seed < 50; ++seed) {
      Random random(seed);
      World world(normal_elos(12, 500, random), {.draws = 0.2}, seed);
      for (int round = 0; round <= seed % 3; ++round) {
        world.play_random_round(2);
      }
      const Rated rated = world.rate({deviation}, numbers_below(12));
      const double widest = normal_95 * deviation;
      for (std::size_t bot = 1; bot < 12; ++bot) {
        EXPECT_LE(rated.intervals.error(bot), widest);
        EXPECT_LE(rated.intervals.gap_error(bot, 0), std::numbers::sqrt2 * widest + 1e-9);
      }
    }
  }
}

TEST(Intervals, CoverTheTruthInSparseAndLopsidedFields) {
  for (const HardField& field : hard_fields()) {
    const Coverage coverage = coverage_of(field, 150);
    EXPECT_GT(coverage.ratings, 0.925) << field.name;
    EXPECT_GT(coverage.ranks, 0.95) << field.name;
  }
}

TEST(Tiers, AreTheBotsThatReachEachOtherByScores) {
  for (int seed = 0; seed < 100; ++seed) {
    Random random(seed);
    World world(normal_elos(10, 400, random), {.draws = 0.1}, seed);
    for (int round = 0; round < 3; ++round) {
      world.play_random_round(2);
    }
    const Tiers tiers(world.totals);
    for (std::size_t bot = 0; bot < 10; ++bot) {
      const std::vector<bool> beaten = world.totals.reached_from(bot, 1);
      const std::vector<bool> beating = world.totals.reached_from(bot, -1);
      const std::vector<bool> above = tiers.above(tiers.of(bot));
      const std::vector<bool> below = tiers.below(tiers.of(bot));
      for (std::size_t other = 0; other < 10; ++other) {
        EXPECT_EQ(tiers.of(bot) == tiers.of(other), beaten[other] && beating[other]);
        EXPECT_EQ(above[tiers.of(other)], beating[other] && !beaten[other]);
        EXPECT_EQ(below[tiers.of(other)], beaten[other] && !beating[other]);
      }
    }
  }
}

}  // namespace
}  // namespace snakeladder
