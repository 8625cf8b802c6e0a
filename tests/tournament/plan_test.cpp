#include "runner/tournament/plan.hpp"

#include <gtest/gtest.h>

#include <numeric>
#include <set>

namespace snakeladder {
namespace {

Entrants first(int count) {
  Entrants roster(count);
  std::iota(roster.begin(), roster.end(), 0);
  return roster;
}

std::set<Entrants> tables_of(const Draw& draw, std::int64_t round) {
  std::set<Entrants> tables;
  for (std::int64_t position = 0; position < draw.tables_per_round(); ++position) {
    Entrants table = draw.table(round, position);
    EXPECT_TRUE(draw.has_table(round, table));
    std::ranges::sort(table);
    EXPECT_EQ(std::ranges::adjacent_find(table), table.end());
    tables.insert(table);
  }
  return tables;
}

TEST(Draw, HasEverySetOnceARound) {
  EXPECT_EQ(tables_of(Draw(Format::round_robin, first(9), 4, 1), 3).size(), 126U);
  EXPECT_EQ(tables_of(Draw(Format::round_robin, first(5), 1, 1), 0).size(), 5U);
  const auto gauntlet = tables_of(Draw(Format::gauntlet, first(9), 3, 1), 0);
  EXPECT_EQ(gauntlet.size(), 28U);
  EXPECT_TRUE(std::ranges::all_of(gauntlet, [](const Entrants& table) { return table[0] == 0; }));
}

TEST(Draw, LetsLeftoversSitOutInTurn) {
  const Draw draw(Format::random, first(11), 4, 5);
  std::vector<int> rounds_played(11);
  for (int round = 0; round < 11; ++round) {
    for (const Entrants& table : tables_of(draw, round)) {
      for (const std::int64_t bot : table) {
        ++rounds_played[bot];
      }
    }
  }
  EXPECT_EQ(rounds_played, std::vector<int>(11, 8));
}

TEST(Draw, FavoursNobodyInARoundThatIsCutShort) {
  const Draw draw(Format::round_robin, first(20), 2, 1);
  std::vector<int> seats(20);
  for (int round = 0; round < 1000; ++round) {
    for (int position = 0; position < 10; ++position) {
      for (const std::int64_t bot : draw.table(round, position)) {
        ++seats[bot];
      }
    }
  }
  for (const int count : seats) {
    EXPECT_NEAR(count, 1000, 120);
  }
}

// Whatever is done to the config, each wanted table of a round has one id, and keeps it.
TEST(Plan, GivesEachTableOneIdThroughAnyHistoryOfConfigs) {
  for (std::uint64_t seed = 0; seed < 300; ++seed) {
    Random random(seed);
    const int players = 1 + static_cast<int>(random.below(3));
    std::vector<StageRecord> stages;
    std::map<std::pair<std::int64_t, Entrants>, std::int64_t> ids;
    std::set<std::int64_t> used;
    for (int change = 0; change < 8; ++change) {
      Entrants roster = first(6);
      random.shuffle<std::int64_t>(roster);
      roster.resize(players + random.below(7 - players));
      const auto format = static_cast<Format>(random.below(3));
      std::sort(roster.begin() + (format == Format::gauntlet ? 1 : 0), roster.end());
      const StageRecord wanted{std::string(format_names[std::size_t(format)]), 0, 0,
                               1 + random.below(4), roster};
      const Plan plan(stages, wanted, players, 9, std::nullopt);
      stages = plan.stages();

      const Draw draw(format, roster, players, 9);
      std::set<std::pair<std::int64_t, Entrants>> seen;
      for (std::int64_t index = 0; index < 3; ++index) {
        const Shard shard{index, 3};
        const std::size_t before = seen.size();
        for (std::int64_t from = 0;
             auto group = plan.next(from, shard, [](std::int64_t) { return false; });) {
          from = group->id + 1;
          std::ranges::sort(group->table);
          ASSERT_TRUE(draw.has_table(group->round, group->table) && plan.wants(group->id));
          ASSERT_TRUE(seen.emplace(group->round, group->table).second);
          const auto [known, is_new] = ids.try_emplace({group->round, group->table}, group->id);
          ASSERT_EQ(known->second, group->id) << "seed " << seed;
          ASSERT_EQ(used.insert(group->id).second, is_new);
        }
        ASSERT_EQ(std::int64_t(seen.size() - before) * players, plan.wanted_matches(shard));
      }
      ASSERT_EQ(std::ssize(seen), wanted.end_round * draw.tables_per_round()) << "seed " << seed;
    }
  }
}

}  // namespace
}  // namespace snakeladder
