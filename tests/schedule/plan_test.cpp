#include "runner/schedule/plan.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <set>

#include "engine/random.hpp"

namespace snakeladder {
namespace {

Entrants first(int count) {
  Entrants roster(count);
  std::ranges::generate(roster, [next = 0]() mutable { return EntrantId{next++}; });
  return roster;
}

Plan plan_of(std::vector<StageRecord> stages, const StageRecord& wanted, int players,
             std::int64_t seed) {
  return {std::move(stages),
          wanted,
          std::array{ScenarioId{0}},
          {players, seed, {{.players = players}}}};
}

std::set<Entrants> tables_of(const Pairings& draw, std::int64_t round) {
  std::set<Entrants> tables;
  for (std::int64_t position = 0; position < draw.tables_per_round(); ++position) {
    Entrants table = draw.table(round, position);
    EXPECT_TRUE(draw.has_table(round, table));
    std::ranges::sort(table);
    EXPECT_EQ(draw.position_of(round, table), position);
    EXPECT_TRUE(draw.kind() == Pairings::Kind::with_copies ||
                std::ranges::adjacent_find(table) == table.end());
    tables.insert(table);
  }
  return tables;
}

TEST(Pairings, HasEverySetOnceARound) {
  EXPECT_EQ(tables_of(Pairings(Pairings::Kind::every_set, first(9), 4, 1), 3).size(), 126U);
  EXPECT_EQ(tables_of(Pairings(Pairings::Kind::every_set, first(5), 1, 1), 0).size(), 5U);
  const auto gauntlet = tables_of(Pairings(Pairings::Kind::sets_with_first, first(9), 3, 1), 0);
  EXPECT_EQ(gauntlet.size(), 28U);
  EXPECT_TRUE(std::ranges::all_of(gauntlet,
                                  [](const Entrants& table) { return table[0] == EntrantId{0}; }));
}

TEST(Pairings, LetsLeftoversSitOutInTurn) {
  const Pairings draw(Pairings::Kind::dealt, first(11), 4, 5);
  std::vector<int> rounds_played(11);
  for (int round = 0; round < 11; ++round) {
    for (const Entrants& table : tables_of(draw, round)) {
      for (const EntrantId bot : table) {
        ++rounds_played[index(bot)];
      }
    }
  }
  EXPECT_EQ(rounds_played, std::vector<int>(11, 8));
}

TEST(Pairings, FavoursNobodyInARoundThatIsCutShort) {
  const Pairings draw(Pairings::Kind::every_set, first(20), 2, 1);
  std::vector<int> seats(20);
  for (int round = 0; round < 1000; ++round) {
    for (int position = 0; position < 10; ++position) {
      for (const EntrantId bot : draw.table(round, position)) {
        ++seats[index(bot)];
      }
    }
  }
  for (const int count : seats) {
    EXPECT_NEAR(count, 1000, 120);
  }
}

TEST(Pairings, HasEveryTableWithCopiesOnceARound) {
  EXPECT_EQ(tables_of(Pairings(Pairings::Kind::with_copies, first(9), 4, 1), 3).size(), 495U);
  EXPECT_EQ(tables_of(Pairings(Pairings::Kind::with_copies, first(2), 64, 1), 0).size(), 65U);
  EXPECT_EQ(tables_of(Pairings(Pairings::Kind::with_copies, first(1), 5, 1), 0).size(), 1U);
}

bool is_invasion(const Entrants& table) {
  const auto residents = std::ranges::count(table, table[1]);
  return residents == std::ssize(table) - 1;
}

TEST(Pairings, SamplesEachTableThatIsNoInvasionEquallyOften) {
  constexpr int seeds = 2000;
  std::map<Entrants, int> counts;
  for (int seed = 0; seed < seeds; ++seed) {
    for (const Entrants& table :
         tables_of(Pairings(Pairings::Kind::with_copies, first(4), 5, seed, 23), 1)) {
      ++counts[table];
    }
  }
  // Of the 56 tables 12 are kept, and 11 of the other 44 are drawn.
  EXPECT_EQ(counts.size(), 56U);
  for (const auto& [table, count] : counts) {
    EXPECT_NEAR(count, is_invasion(table) ? seeds : seeds / 4, is_invasion(table) ? 0 : 75);
  }
}

TEST(Pairings, SamplesFromAVastNumberOfTables) {
  const Pairings draw(Pairings::Kind::with_copies, first(20), 64, 1, 500);
  EXPECT_GT(draw.possible_tables(), std::int64_t{1} << 61U);
  const std::set<Entrants> tables = tables_of(draw, 999'999'999);
  EXPECT_EQ(tables.size(), 500U);
  EXPECT_EQ(std::ranges::count_if(tables, is_invasion), 380);
}

// Whatever is done to the config, each wanted table of a round has one id, and keeps it.
TEST(Plan, GivesEachTableOneIdThroughAnyHistoryOfConfigs) {
  for (std::uint64_t seed = 0; seed < 300; ++seed) {
    Random random(seed);
    const int players = 1 + static_cast<int>(random.below(3));
    std::vector<StageRecord> stages;
    std::map<std::pair<std::int64_t, Entrants>, GroupId> ids;
    std::set<GroupId> used;
    for (int change = 0; change < 8; ++change) {
      Entrants roster = first(8);
      random.shuffle<EntrantId>(roster);
      const Format& format = all_formats()[random.below(4)];
      const int fewest = format.seats_copies() ? 1 : players;
      roster.resize(fewest + random.below(9 - fewest));
      std::sort(roster.begin() + (format.name == "gauntlet" ? 1 : 0), roster.end());
      StageRecord wanted{std::string(format.name), 0, 0, 1 + random.below(4), roster};
      const std::int64_t max_tables = std::int64_t{5} << random.below(6);
      wanted.state = format.seats_copies() ? state_with_max_tables(max_tables) : "";
      const Plan plan = plan_of(stages, wanted, players, 9);
      stages = plan.stages();

      const Pairings draw(format.pairings, roster, players, 9, max_tables);
      std::set<std::pair<std::int64_t, Entrants>> seen;
      for (std::int64_t index = 0; index < 3; ++index) {
        const Shard shard{index, 3};
        const std::size_t before = seen.size();
        for (Plan::Cursor cursor; auto group = plan.next(cursor, shard);) {
          std::ranges::sort(group->seats);
          ASSERT_TRUE(draw.has_table(group->round, group->seats) && plan.wants(group->id));
          ASSERT_TRUE(seen.emplace(group->round, group->seats).second);
          const auto [known, is_new] = ids.try_emplace({group->round, group->seats}, group->id);
          ASSERT_EQ(known->second, group->id) << "seed " << seed;
          ASSERT_EQ(used.insert(group->id).second, is_new);
        }
        ASSERT_EQ(std::int64_t(seen.size() - before) * players, plan.wanted_matches(shard));
      }
      ASSERT_EQ(std::ssize(seen), wanted.end_round * draw.tables_per_round()) << "seed " << seed;
    }
  }
}

StageRecord round_robin_of(Entrants roster, std::int64_t rounds) {
  return {"round-robin", 0, 0, rounds, std::move(roster)};
}

TEST(Plan, GivesANewBotItsTablesFirstInEachRound) {
  const Plan before = plan_of({}, round_robin_of(first(5), 1000), 2, 1);
  const Plan after = plan_of(before.stages(), round_robin_of(first(6), 1000), 2, 1);
  Plan::Cursor cursor;
  for (int at = 0; at < 45; ++at) {
    const PlannedTable table = after.next(cursor, {}).value();
    EXPECT_EQ(table.round, at / 15);
    EXPECT_EQ(table.seats.back() == EntrantId{5}, at % 15 < 5);
  }
}

// Tables larger and smaller than the stride, in scenarios that come and go.
TEST(Plan, GivesEachMatchOfEachScenarioAnIdOfItsOwnAndEachShardAShare) {
  Numbering numbering{3, 1};
  for (const int players : {2, 7, 3, 4}) {
    numbering.scenarios.push_back({ScenarioId{std::ssize(numbering.scenarios)}, "", players});
  }
  Random random(1);
  std::vector<StageRecord> stages;
  std::map<MatchId, std::tuple<ScenarioId, std::int64_t, Entrants>> matches;
  for (int change = 0; change < 30; ++change) {
    std::vector scenarios{ScenarioId{0}, ScenarioId{1}, ScenarioId{2}, ScenarioId{3}};
    random.shuffle<ScenarioId>(scenarios);
    scenarios.resize(1 + random.below(4));
    const Plan plan(stages, round_robin_of(first(8 + int(random.below(2))), 1 + random.below(4)),
                    scenarios, numbering);
    stages = plan.stages();
    for (const Shard shard : {Shard{0, 3}, Shard{1, 3}, Shard{2, 3}}) {
      std::int64_t seen = 0;
      std::int64_t round = 0;
      std::set<ScenarioId> played;
      for (Plan::Cursor cursor; const auto table = plan.next(cursor, shard);) {
        ASSERT_GE(table->round, std::exchange(round, table->round));
        played.insert(table->scenario);
        for (int rotation = 0; rotation < std::ssize(table->seats); ++rotation, ++seen) {
          const MatchId id = first_match_of(table->id, 3) + rotation;
          const std::tuple match(table->scenario, table->round, table->seats);
          ASSERT_EQ(matches.try_emplace(id, match).first->second, match);
          ASSERT_TRUE(plan.wants(GroupId{number(id) / 3}, shard));
        }
      }
      EXPECT_EQ(seen, plan.wanted_matches(shard));
      EXPECT_EQ(played.size(), scenarios.size());
    }
  }
}

// It would not end if it walked the forty billion tables that are no longer wanted.
TEST(Plan, FindsTheFewTablesThatAreLeftOfAHugeStage) {
  const Plan before = plan_of({}, round_robin_of(first(1000), 1000), 4, 1);
  const Plan after = plan_of(before.stages(), round_robin_of(first(5), 1000), 4, 1);
  std::set<GroupId> ids;
  for (Plan::Cursor cursor; const auto table = after.next(cursor, {});) {
    EXPECT_TRUE(before.wants(table->id));
    ids.insert(table->id);
  }
  EXPECT_EQ(ids.size(), 5000U);
  EXPECT_FALSE(after.counts_exactly({1, 2}));
  EXPECT_EQ(after.wanted_matches({1, 2}), 10'000);
}

}  // namespace
}  // namespace snakeladder
