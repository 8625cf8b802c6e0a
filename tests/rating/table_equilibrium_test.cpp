// Equilibria at any size of table: known answers, and the coverage of their intervals.
#include <gtest/gtest.h>

#include <functional>

#include "runner/rating/small_system.hpp"
#include "tests/rating/mixture_simulation.hpp"

namespace snakeladder {
namespace {

using PayoffRule = std::function<double(std::size_t bot, const Lineup& opponents)>;

SymmetricGame game_by_rule(std::size_t bots, std::size_t players, const PayoffRule& rule) {
  SymmetricGame game{bots};
  for (const Lineup& opponents : all_lineups(bots, players - 1)) {
    for (std::size_t bot = 0; bot < bots; ++bot) {
      game.add_payoff(bot, opponents, rule(bot, opponents));
    }
  }
  return game;
}

void expect_equilibrium(const SymmetricGame& game, const std::vector<double>& expected) {
  const std::vector<double> shares = equilibrium_of(game).value();
  ASSERT_EQ(shares.size(), expected.size());
  for (std::size_t bot = 0; bot < shares.size(); ++bot) {
    EXPECT_NEAR(shares[bot], expected[bot], 1e-5) << "bot " << bot;
  }
}

// Bot 0 is the hawk. Doves share the prize if no hawk is there. Otherwise one hawk gets it, and
// each other hawk pays the cost.
SymmetricGame hawks_and_doves(std::size_t players, double prize, double cost) {
  return game_by_rule(2, players, [&](std::size_t bot, const Lineup& opponents) {
    const double hawks = opponents.front().first == 0 ? double(opponents.front().second) : 0;
    if (bot == 0) {
      return (prize - hawks * cost) / (hawks + 1);
    }
    return hawks == 0 ? prize / double(players) : 0;
  });
}

TEST(SymmetricGame, HawksInDuelsHaveThePrizeOverTheCost) {
  expect_equilibrium(hawks_and_doves(2, 0.2, 1), {0.2, 0.8});
  expect_equilibrium(hawks_and_doves(2, 0.6, 0.8), {0.75, 0.25});
  expect_equilibrium(hawks_and_doves(2, 1, 0.5), {1, 0});
}

// With hawks at the share x, a hawk is the one that gets the prize with the chance
// (1 - (1 - x)^k) / (k x), and a dove gets a kth of it with the chance (1 - x)^(k - 1).
TEST(SymmetricGame, HawksAtLargerTablesHaveTheShareAtWhichDovesDoAsWell) {
  for (const std::size_t players : {3, 4, 8, 64}) {
    for (const double hawks : {0.05, 0.3, 0.8}) {
      const auto seats = static_cast<double>(players);
      const double wins = (1 - std::pow(1 - hawks, seats)) / (seats * hawks);
      const double cost = (wins - std::pow(1 - hawks, seats - 1) / seats) / (1 - wins);
      const SymmetricGame game = hawks_and_doves(players, 1 / (1 + cost), cost / (1 + cost));
      expect_equilibrium(game, {hawks, 1 - hawks});
      EXPECT_TRUE(other_equilibria_of(game, std::vector{hawks, 1 - hawks}).empty());
    }
  }
}

// Each kind beats the one before it. Its `wins` say by how much.
SymmetricGame cycle_of(const std::vector<std::size_t>& kinds, std::size_t players,
                       const std::vector<double>& wins, double weight_of_loss = 1) {
  return game_by_rule(kinds.size(), players, [&](std::size_t bot, const Lineup& opponents) {
    double sum = 0;
    for (const auto& [other, copies] : opponents) {
      if (kinds[bot] == (kinds[other] + 1) % 3) {
        sum += double(copies) * wins[kinds[bot]];
      } else if (kinds[bot] != kinds[other]) {
        sum -= double(copies) * wins[kinds[other]] * weight_of_loss;
      }
    }
    return sum / double(players - 1);
  });
}

TEST(SymmetricGame, RockPaperAndScissorsRestWhereReplicatorDynamicsWouldCircle) {
  for (const std::size_t players : {2, 3, 8}) {
    expect_equilibrium(cycle_of({0, 1, 2}, players, {0.5, 0.5, 0.5}), {1. / 3, 1. / 3, 1. / 3});
    // A kind's share is in proportion to the margin between the other two.
    expect_equilibrium(cycle_of({0, 1, 2}, players, {0.1, 0.2, 0.5}), {5. / 8, 1. / 8, 2. / 8});
    expect_equilibrium(cycle_of({0, 0, 1, 2}, players, {0.5, 0.5, 0.5}),
                       {1. / 6, 1. / 6, 1. / 3, 1. / 3});
    // Where losses weigh more than wins, those dynamics even spiral away from the equilibrium.
    expect_equilibrium(cycle_of({0, 0, 1, 2}, players, {0.2, 0.2, 0.2}, 3),
                       {1. / 6, 1. / 6, 1. / 3, 1. / 3});
  }
}

TEST(SymmetricGame, WhereEachBotHoldsAloneBothAreFound) {
  for (const double second : {0.3, 0.5}) {
    const SymmetricGame game = game_by_rule(2, 4, [&](std::size_t bot, const Lineup& opponents) {
      return opponents == Lineup{{bot, 3}} ? std::array{0.5, second}[bot] : 0;
    });
    const std::vector<double> shares = equilibrium_of(game).value();
    EXPECT_EQ(shares[0] * shares[1], 0);
    EXPECT_TRUE(second == 0.5 || shares[0] == 1);
    EXPECT_EQ(other_equilibria_of(game, shares), (NumberRows{{shares[1], shares[0]}}));
  }
}

// Payoffs in a few steps make ties, which are the hardest case for a search.
TEST(SymmetricGame, AnyGameHasAnEquilibriumThatIsFound) {
  Random random(3);
  for (std::size_t round = 0; round < 150; ++round) {
    const std::size_t bots = 1 + round % 6;
    const std::uint32_t steps = round % 4 == 0 ? 3 : 1000;
    const SymmetricGame game = game_by_rule(bots, 2 + round % 5, [&](std::size_t, const Lineup&) {
      return double(random.below(steps)) / (steps - 1);
    });
    const auto shares = equilibrium_of(game);
    ASSERT_TRUE(shares) << round;
    const std::vector<double> payoffs = game.payoffs_against(*shares);
    for (std::size_t bot = 0; bot < bots; ++bot) {
      EXPECT_LT((*shares)[bot] * (std::ranges::max(payoffs) - payoffs[bot]), 1e-5) << round;
    }
  }
}

TEST(TableScores, CopiesShareTheirScoreAndAGroupCountsOnce) {
  TableScores scores;
  scores.add(0, 0, std::vector<Placing>{{1, 1}, {0, 2}, {1, 2}, {1, 4}});
  scores.add(0, 0, std::vector<Placing>{{0, 1}, {1, 2}, {1, 3}, {1, 4}});
  scores.close_group();
  const PlayedLineup& played = scores.settings().at({0, 4}).at({{0, 1}, {1, 3}});
  EXPECT_EQ(played.matches, 2);
  EXPECT_EQ(played.members[0].against_rivals.groups(), 1);
  EXPECT_DOUBLE_EQ(played.members[0].score().value, 0.75);
  EXPECT_DOUBLE_EQ(played.members[1].score().value, (2 - 0.75) / 3);
  EXPECT_EQ(played.members[0].chance_of_lead(), 1);
}

TEST(TableScores, PastTheLimitOnlyKnownLineupsAndInvasionsAreTaken) {
  constexpr std::size_t players = 50;
  TableScores scores;
  const auto play = [&](std::size_t first, std::size_t step) {
    std::vector<Placing> match{{0, 1}};
    while (match.size() < players) {
      match.push_back({first + step * match.size(), 2});
    }
    scores.add(std::int64_t(first), 0, match);
  };
  for (std::size_t first = 0; first < TableScores::most_scores / players + 7; ++first) {
    play(first, 1);
  }
  play(0, 1);
  play(1, 0);
  EXPECT_EQ(scores.matches_left_out(), 7);
  EXPECT_EQ(scores.scores(), TableScores::most_scores + 2);
}

TEST(TableEquilibrium, ItsIntervalsHoldTheTruthWithoutBeingIdle) {
  const MixtureRecord record = record_of_mixtures({.skill = 0.2, .crowding = 1}, {3, 3, 200}, 20);
  EXPECT_EQ(record.found.share(), 1);
  EXPECT_NEAR(record.payoffs.share(), 0.95, 0.04);
  EXPECT_GE(record.shares.share(), 0.85);
  EXPECT_GE(record.gains.share(), 0.9);
  EXPECT_LT(record.bound, 0.06);
}

TEST(TableEquilibrium, OneSidedResultsLeaveTheSharesInDoubt) {
  // The lone bot wins all ten matches of both lineups. If its true chances are 99% and 90%, that
  // happens in a third of all tournaments, and the true shares are 0.55 and 0.45.
  TableScores scores;
  for (std::int64_t group = 0; group < 20; ++group) {
    const auto lone = static_cast<std::size_t>(group % 2);
    scores.add(group, 0, std::vector<Placing>{{lone, 1}, {1 - lone, 2}, {1 - lone, 2}});
  }
  scores.close_group();
  const Equilibrium found = find_table_equilibrium(2, scores).value().shown;
  EXPECT_GT(found.gains[0].high, 0.1);
  const Estimate share = found.shares[0];
  EXPECT_NEAR(share.value, 0.5, 1e-5);
  EXPECT_LT(share.low, 0.45);
  EXPECT_GT(share.high, 0.55);
}

TEST(TableEquilibrium, ASampleIsHonestAboutAGameThatTheModelDoesNotFit) {
  const CrowdGame rough{.skill = 0.2, .crowding = 1, .cliffs = 0.7, .whims = 0.3};
  const MixtureRecord record = record_of_mixtures(rough, {3, 8, 20, 7}, 10);
  EXPECT_EQ(record.found.share(), 1);
  EXPECT_GE(record.gains.share(), 0.9);
  EXPECT_LT(record.true_gain, 0.05);
  EXPECT_LT(record.bound, 0.4);
}

TEST(TableEquilibrium, EqualBotsSeldomInvadeAndGainsInDuelsAreCovered) {
  EXPECT_LE(share_of_false_invasions(3, 3, 60, 200), 0.05);
  EXPECT_GE(coverage_of_gains_in_duels(0, 200, 20), 0.9);
}

}  // namespace
}  // namespace snakeladder
