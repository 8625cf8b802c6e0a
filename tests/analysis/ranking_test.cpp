// Rankings and statistics of made-up results, without a database.
#include <gtest/gtest.h>

#include "runner/analysis/look_back.hpp"
#include "runner/analysis/statistics.hpp"

namespace snakeladder {
namespace {

// Each match is a group of its own.
class MadeUpResults {
 public:
  std::size_t enter(const std::string& name, const std::string& version = "v1",
                    bool listed = true) {
    const std::size_t id = entrants_.size();
    entrants_.push_back({static_cast<EntrantId>(id), name, version, listed});
    return id;
  }

  void unlist(std::size_t bot) { entrants_[bot].listed = false; }

  // The bots are given in the order of their places.
  void play(const std::vector<std::size_t>& bots, int times, std::size_t scenario = 0) {
    std::vector<Results::Seat> seats;
    seats.reserve(bots.size());
    for (const std::size_t bot : bots) {
      seats.push_back({{bot, static_cast<double>(seats.size())}});
    }
    matches_.insert(matches_.end(), times, {scenario, seats});
  }

  void duels(std::size_t one, std::size_t other, int wins, int losses) {
    play({one, other}, wins);
    play({other, one}, losses);
  }

  void draw(std::size_t one, std::size_t other) {
    matches_.push_back({0, {{{one, 1}}, {{other, 1}}}});
  }

  void forfeit(std::size_t bot, std::size_t winner, int times, std::size_t copies = 1) {
    std::vector<Results::Seat> seats{{{winner, 1}}};
    seats.resize(1 + copies, {{bot, 2}, 0, true});
    matches_.insert(matches_.end(), times, {0, seats});
  }

  Results results() const {
    const auto for_each_match = [matches = matches_](const Results::Visitor& visit) {
      std::int64_t group = 0;
      for (const auto& [scenario, seats] : matches) {
        visit({group++, scenario, seats});
      }
    };
    return {.source = "made up",
            .registry = {.bots = {}, .entrants = entrants_},
            .for_each_match = for_each_match,
            .scenarios = {"default", "tried"}};
  }

 private:
  std::vector<Entrant> entrants_;
  std::vector<std::pair<std::size_t, std::vector<Results::Seat>>> matches_;
};

Standing standing_of(const Ranking& ranking, std::string_view label) {
  const auto found = std::ranges::find(ranking.standings, label, &Standing::label);
  return ranking.standings.at(found - ranking.standings.begin());
}

// Ann has beaten Ben 60 to 40, which is a lead of 70.44 Elo.
struct RankingTest : testing::Test {
  RankingTest() { field.duels(ann, ben, 60, 40); }

  Standing standing(std::string_view label, const RankOptions& options = {}) const {
    return standing_of(rank(field.results(), options), label);
  }

  static constexpr double lead = 70.44;
  MadeUpResults field;
  std::size_t ann = field.enter("ann");
  std::size_t ben = field.enter("ben");
};

TEST_F(RankingTest, TheMeanIsZeroUnlessABotIsTheAnchor) {
  EXPECT_NEAR(standing("ann", {.prior = Prior{0}}).elo, lead / 2, 0.01);
  const RankOptions anchored{.anchor = std::pair("ben", 1000), .prior = Prior{0}};
  EXPECT_NEAR(standing("ann", anchored).elo, 1000 + lead, 0.01);
  EXPECT_NEAR(standing("ben", anchored).error, 0, 1e-3);
}

TEST_F(RankingTest, ABotThatWonEverythingHasABoundAndMovesNobody) {
  const Standing alone = standing("ann");
  field.play({field.enter("king"), ann}, 100);
  EXPECT_EQ(standing("king").bound, Bound::lower);
  EXPECT_EQ(standing("ann").bound, Bound::none);
  EXPECT_NEAR(standing("ann").elo, alone.elo, 1);
  EXPECT_NEAR(standing("ann").error, alone.error, 1);
  // Wilson's bound for 100 wins is a lead of 566 Elo, over the low end of Ann's interval.
  EXPECT_NEAR(standing("king").estimate().low, alone.estimate().low + 566, 2);
  EXPECT_THROW(standing("king", {.prior = Prior{0}}), std::invalid_argument);
}

TEST_F(RankingTest, ABenchedBotIsNoPartOfTheMean) {
  const std::size_t broken = field.enter("broken");
  field.duels(broken, ben, 5, 50);
  field.forfeit(broken, ben, 50);
  EXPECT_EQ(standing("broken").bound, Bound::none);
  EXPECT_NEAR(standing("ann").elo + standing("ben").elo, 0, 1e-6);
}

TEST_F(RankingTest, CopiesThatForfeitTogetherCountOnceTowardsTheBench) {
  const std::size_t shaky = field.enter("shaky");
  field.duels(shaky, ben, 5, 50);
  field.forfeit(shaky, ben, 5, 7);
  EXPECT_NEAR(standing("ann").elo + standing("ben").elo + standing("shaky").elo, 0, 1e-6);
}

TEST_F(RankingTest, OneDrawLinksTwoPoolsLoosely) {
  const std::size_t cy = field.enter("cy");
  field.duels(cy, field.enter("dee"), 50, 50);
  field.draw(ben, cy);
  // One game leaves a gap a deviation of 2 in strength, which is an error of 681 Elo.
  EXPECT_NEAR(standing("cy", {.anchor = std::pair("ben", 0), .prior = Prior{0}}).error, 681, 25);
}

TEST_F(RankingTest, AnExcludedBotTakesItsWholeTablesWithIt) {
  field.play({ben, ann, field.enter("cy")}, 100);
  const RankOptions without_cy{.prior = Prior{0}, .excluded = {"cy"}};
  EXPECT_EQ(standing("ann", without_cy).matches, 100);
  EXPECT_NEAR(standing("ann", without_cy).elo, lead / 2, 0.01);
}

TEST_F(RankingTest, ARemovedScenarioCountsOnlyWhenItIsAskedFor) {
  field.play({ben, ann}, 2, 1);
  Results results = field.results();
  results.counting.scenarios_left_out = {ScenarioId{1}};
  EXPECT_NEAR(standing_of(rank(results, {.prior = Prior{0}}), "ann").elo, lead / 2, 0.01);
  EXPECT_EQ(standing_of(rank(results, {.scenarios = {.words = {"tried"}}}), "ben").wins, 2);
}

TEST_F(RankingTest, AWeakNewcomerMovesNobodySinceEarlier) {
  const Ranking earlier = rank_as_played(field.results(), {});
  field.duels(ben, field.enter("weak"), 95, 5);
  Ranking ranking = rank(field.results(), {});
  compare_with(ranking, earlier);
  const Standing bot = standing_of(ranking, "ann");
  EXPECT_GT(bot.elo, standing_of(earlier, "ann").elo + 100);
  EXPECT_NEAR(bot.before.value().elo, bot.elo, 1);
  EXPECT_FALSE(standing_of(ranking, "weak").before);
}

TEST_F(RankingTest, ANewVersionHasMovedFromTheOneThatWasPlaying) {
  const Ranking earlier = rank_as_played(field.results(), {});
  field.unlist(ann);
  field.duels(field.enter("ann", "v2"), ben, 40, 60);
  Ranking ranking = rank(field.results(), {});
  compare_with(ranking, earlier);
  const Standing bot = standing_of(ranking, "ann");
  EXPECT_NEAR(bot.elo - bot.before.value().elo, -2 * lead, 1);
}

TEST_F(RankingTest, TwoVersionsOfABotNeverShareAName) {
  field.unlist(ann);
  field.duels(field.enter("ann", "v2"), ann, 5, 5);
  field.duels(field.enter("gone", "v1", false), ben, 5, 5);
  using Names = std::vector<std::string>;
  EXPECT_EQ(rank(field.results(), {}).names, (Names{"ann@v1", "ben", "ann", "gone"}));
  EXPECT_EQ(rank(field.results(), {.all = true}).names, (Names{"ann@v1", "ben", "ann@v2", "gone"}));
}

TEST_F(RankingTest, WithoutCopiesOnlyDuelsGiveAnEquilibrium) {
  const auto equilibrium = [&] {
    const std::vector<NamedTable> tables = Statistics(field.results(), {}).tables();
    return std::ranges::find(tables, "equilibrium", &NamedTable::name)->table;
  };
  const std::size_t cy = field.enter("cy");
  field.duels(ben, cy, 60, 40);
  field.duels(cy, ann, 60, 40);
  const Table cycle = equilibrium();
  ASSERT_EQ(cycle.rows.size(), 3U);
  for (const Row& row : cycle.rows) {
    EXPECT_NEAR(std::get<double>(row[column_named(cycle, "share")]), 1.0 / 3, 1e-3);
  }
  field.play({ann, ben, cy}, 1);
  EXPECT_TRUE(equilibrium().rows.empty());
}

}  // namespace
}  // namespace snakeladder
