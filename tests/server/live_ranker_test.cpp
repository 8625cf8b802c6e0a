#include "runner/server/live_ranker.hpp"

#include "runner/stored/identity.hpp"
#include "storage/editor.hpp"
#include "tests/storage/sample.hpp"

namespace snakeladder {
namespace {

struct LiveRankerTest : StorageTest {
  // The first bot wins two groups in three.
  Ranking add(std::int64_t first, std::int64_t end, bool is_playing = true) {
    std::vector<MatchRecord> matches;
    for (std::int64_t id = first; id < end; ++id) {
      MatchRecord& added = matches.emplace_back(match(id));
      added.seats[0].entrant = EntrantId{id / 2 % 3 == 0 ? 1 : 0};
      added.seats[1].entrant = EntrantId{id / 2 % 3 == 0 ? 0 : 1};
    }
    write(database, std::move(matches));
    const Results results = results_in(database, std::nullopt);
    index.update(database, results.matches);
    return ranker.rank(results, index, is_playing);
  }

  Database database = make("a.db");
  MatchIndex index;
  LiveRanker ranker{{}};
};

TEST_F(LiveRankerTest, CountsEachMatchOnceWhereverItsIdLies) {
  add(1000, 13'000);
  // Across the end of a chunk, far ahead, into a gap that was counted past, and ahead again.
  for (const auto& [first, end] :
       {std::pair(16'300, 16'500), {40'000, 40'100}, {0, 100}, {40'100, 40'200}}) {
    const Ranking live = add(first, end);
    const Ranking exact = rank(database, {});
    EXPECT_FALSE(ranker.is_exact());
    EXPECT_EQ(live.played, exact.played);
    EXPECT_EQ(live.standings[0].wins, exact.standings[0].wins);
    EXPECT_NEAR(live.standings[0].elo, exact.standings[0].elo, 1e-4);
    EXPECT_NEAR(live.standings[0].error / exact.standings[0].error, 1, 0.03);
  }
  const Ranking last = add(100, 102, false);
  EXPECT_TRUE(ranker.is_exact());
  EXPECT_EQ(last.standings[0].error, rank(database, {}).standings[0].error);
}

TEST_F(LiveRankerTest, WhatMadeARankingFailIsNotKept) {
  const auto disqualify = [&](const std::string& reason) {
    const std::array claims{BotClaim{.name = "a", .disqualified = reason}};
    Editor(database).save_registry(identify(database.registry(), claims));
  };
  ranker = LiveRanker({.anchor = std::pair("a", 1000)});
  add(0, 1000);
  disqualify("for a while");
  EXPECT_THROW(add(1000, 1002), std::invalid_argument);
  disqualify("");
  EXPECT_EQ(add(1002, 1004).matches, 1004);
}

TEST_F(LiveRankerTest, SeesForItselfThatTheFieldHasChanged) {
  add(0, 1000);
  EXPECT_EQ(add(1000, 1002).matches, 1002);
  EXPECT_FALSE(ranker.is_exact());
  EXPECT_FALSE(ranker.has_other_field(results_in(database, std::nullopt)));

  const std::array claims{BotClaim{.name = "a", .disqualified = "it cheated"}};
  Editor(database).save_registry(identify(database.registry(), claims));
  EXPECT_TRUE(ranker.has_other_field(results_in(database, std::nullopt)));
  EXPECT_EQ(add(1002, 1004).matches, 0);
  EXPECT_TRUE(ranker.is_exact());
}

}  // namespace
}  // namespace snakeladder
