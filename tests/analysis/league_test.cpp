// Checks by simulation the two figures that only a long league needs.
#include <gtest/gtest.h>

#include "tests/analysis/league_simulation.hpp"

namespace snakeladder {
namespace {

void expect_errors_of_the_whole_inverse(int groups_of_a_new_version, double share) {
  SimulatedLeague league(20, groups_of_a_new_version);
  for (int edit = 0; edit < 600; ++edit) {
    league.edit_and_play(edit % 20, groups_of_a_new_version);
  }
  const Ranking listed = rank(league.results(), {});
  const Ranking all = rank(league.results(), {.all = true});
  ASSERT_EQ(listed.standings.size(), 20);
  ASSERT_GT(all.standings.size(), 600);
  for (const Standing& bot : listed.standings) {
    const auto same = std::ranges::find(all.standings, bot.entrant.id,
                                        [](const Standing& one) { return one.entrant.id; });
    EXPECT_DOUBLE_EQ(bot.elo, same->elo);
    EXPECT_NEAR(bot.error, same->error,
                (bot.bound == Bound::none ? share : 4 * share) * same->error);
  }
}

TEST(League, ErrorsOfAFewAmongManyVersionsAreThoseOfTheWholeInverse) {
  for (const auto& [groups, share] :
       {std::pair(2, 0.05), std::pair(3, 0.05), std::pair(10, 0.02), std::pair(100, 0.02)}) {
    SCOPED_TRACE(groups);
    expect_errors_of_the_whole_inverse(groups, share);
  }
}

TEST(League, ABotThatHasNotChangedSeldomCountsAsMoved) {
  for (const auto& [bots, later_rounds] : {std::pair(4, 60), std::pair(12, 3), std::pair(12, 60)}) {
    const MovedShares shares = simulate_moves({.bots = bots, .later_rounds = later_rounds}, 60);
    EXPECT_LT(shares.unchanged, 0.08) << bots << " bots, " << later_rounds << " rounds";
    EXPECT_LT(shares.edited, 0.12) << bots << " bots, " << later_rounds << " rounds";
    EXPECT_GT(shares.unchanged, 0.005) << bots << " bots, " << later_rounds << " rounds";
  }
}

TEST(League, ABotThatHasGainedMuchCountsAsMoved) {
  EXPECT_GT(simulate_moves({.bots = 12, .later_rounds = 60, .gain = 200}, 30).edited, 0.9);
}

}  // namespace
}  // namespace snakeladder
