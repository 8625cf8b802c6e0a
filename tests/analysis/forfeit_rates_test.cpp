#include "runner/analysis/forfeit_rates.hpp"

#include <gtest/gtest.h>

#include <random>

namespace snakeladder {
namespace {

// Two bots play both seats of a group, and the first may forfeit both.
void add_group(ForfeitRates& rates, std::size_t source, std::int64_t group, int bot, int rival,
               Death death, int scenario = 0) {
  MatchRecord match{.group = GroupId{group}, .scenario = ScenarioId{scenario}};
  match.seats = {{{.death = death}, EntrantId{bot}}, {{}, EntrantId{rival}}};
  rates.add(source, match);
  rates.add(source, match);
}

std::vector<std::size_t> sources_of(const std::vector<ForfeitOutlier>& outliers) {
  std::vector<std::size_t> sources(outliers.size());
  std::ranges::transform(outliers, sources.begin(), &ForfeitOutlier::source);
  std::ranges::sort(sources);
  return sources;
}

// Each shard has the given chance of a timeout in each of its groups.
std::vector<ForfeitOutlier> outliers_among(std::mt19937& random, const std::vector<double>& chances,
                                           int groups, unsigned bots = 1) {
  ForfeitRates rates({});
  for (int group = 0; group < groups; ++group) {
    const std::size_t shard = group % chances.size();
    const bool is_late = double(random()) < chances[shard] * 0x1p32;
    add_group(rates, shard, group, int(random() % bots), int(bots),
              is_late ? Death::timeout : Death::none);
  }
  return rates.outliers();
}

TEST(ForfeitRates, EqualMachinesPass) {
  std::mt19937 random(1);
  int refused = 0;
  for (int merge = 0; merge < 1000; ++merge) {
    const std::vector<double> chances(2 + merge % 7, std::array{0.01, 0.1, 0.5, 0.95}[merge % 4]);
    refused += outliers_among(random, chances, 20 + merge % 300, 1 + merge % 5).empty() ? 0 : 1;
  }
  EXPECT_EQ(refused, 0);
}

TEST(ForfeitRates, TenGroupsAgainstTenAreEnoughButSevenAreNot) {
  std::mt19937 random(2);
  const auto outliers = outliers_among(random, {0, 1}, 20);
  ASSERT_EQ(sources_of(outliers), std::vector<std::size_t>{1});
  EXPECT_EQ(std::tuple(outliers[0].entrant, outliers[0].cause, outliers[0].own.forfeited,
                       outliers[0].own.played, outliers[0].others.forfeited),
            std::tuple(std::optional(EntrantId{0}), Death::timeout, 10, 10, 0));
  EXPECT_TRUE(outliers_among(random, {0, 1}, 14).empty());
}

TEST(ForfeitRates, EverySlowMachineIsFound) {
  std::mt19937 random(3);
  EXPECT_EQ(sources_of(outliers_among(random, {0.02, 0.9, 0.02, 0.02, 0.2, 0.02}, 1800)),
            (std::vector<std::size_t>{1, 4}));
}

TEST(ForfeitRates, ForfeitsThatAreSpreadOverManyBotsAreFound) {
  std::mt19937 random(4);
  const auto outliers = outliers_among(random, {0, 0, 0.3}, 600, 500);
  ASSERT_EQ(sources_of(outliers), std::vector<std::size_t>{2});
  EXPECT_FALSE(outliers[0].entrant);
}

TEST(ForfeitRates, TheOneSoundMachineAmongSlowOnesIsFound) {
  std::mt19937 random(5);
  const auto outliers = outliers_among(random, {1, 1, 1, 1, 1, 1, 0, 1}, 80);
  ASSERT_EQ(sources_of(outliers), std::vector<std::size_t>{6});
  EXPECT_FALSE(outliers[0].has_more());
}

TEST(ForfeitRates, ASlightGapPassesHoweverSureItIs) {
  std::mt19937 random(6);
  EXPECT_TRUE(outliers_among(random, {0, 0.01}, 20'000).empty());
}

TEST(ForfeitRates, OtherStagesAndScenariosAreNotCompared) {
  const std::vector<StageRecord> stages{{.first_group = 0}, {.first_group = 200}};
  ForfeitRates rates(stages);
  for (int group = 0; group < 300; ++group) {
    const int source = group / 100;
    add_group(rates, source, group, 0, 1, source == 0 ? Death::none : Death::timeout,
              source == 1 ? 1 : 0);
  }
  EXPECT_TRUE(rates.outliers().empty());
}

}  // namespace
}  // namespace snakeladder
