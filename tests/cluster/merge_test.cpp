#include "runner/cluster/merge.hpp"

#include "tests/storage/sample.hpp"

namespace snakeladder {
namespace {

struct MergeTest : StorageTest {
  // Really played, because a match that is there twice is played again to take back its ferret.
  void play(const char* name, Shard shard, bool sandbox = true) const {
    Config config = sample_config(folder.path());
    config.match.limits.sandbox = sandbox;
    const BotBuilder builder(config, file(name), {});
    OpenTournament opened =
        open_for_run(config, file(name), builder, false, Database::Journal::rollback);
    play_missing({"run", opened.database, builder.sandbox(), TournamentSettings::of(config), {1}},
                 opened.field.ready, shard);
  }

  void merge(const char* output, std::vector<fs::path> inputs) const {
    for (fs::path& input : inputs) {
      input = folder.path() / input;
    }
    merge_databases(file(output), inputs, Lineage::same_config);
  }

  std::int64_t ask(const char* name, const char* sql) const {
    return Database::open_to_read(file(name)).connection().integer(sql);
  }
};

TEST_F(MergeTest, OverlappingShardsGiveWhatOneRunWould) {
  play("whole.db", {});
  play("even.db", {0, 2});
  play("odd.db", {1, 2});
  play("third.db", {0, 3});
  merge("all.db", {"third.db", "odd.db", "even.db"});
  for (const char* sql : {"SELECT sum(match_id * place * length) FROM results",
                          "SELECT sum((x + 32 * y) * visits) FROM ferret_cells"}) {
    EXPECT_EQ(ask("all.db", sql), ask("whole.db", sql));
  }
  EXPECT_EQ(ask("all.db", "SELECT count(*) FROM matches JOIN calls ON calls.id = call"), 100);
}

TEST_F(MergeTest, ItsOneTransactionNeedNotFitInMemory) {
  const Database draft = Database::open_to_write(file("draft.db"), Database::Journal::rollback);
  EXPECT_GT(draft.connection().integer("PRAGMA cache_spill"), 0);
}

TEST_F(MergeTest, TheOutputKeepsItsOwnMatchesAndItsMode) {
  play("early.db", {});
  play("out.db", {0, 2});
  Database::open_to_write(file("out.db")).connection().execute("UPDATE seats SET cpu_us = 77");
  fs::permissions(file("out.db"), fs::perms{0640});
  merge("out.db", {"early.db"});
  EXPECT_EQ(ask("out.db", "SELECT count(*) FROM seats WHERE cpu_us = 77"), 100);
  EXPECT_EQ(ask("out.db", "SELECT count(*) FROM seats"), 200);
  EXPECT_EQ(fs::status(file("out.db")).permissions(), fs::perms{0640});
}

TEST_F(MergeTest, ANewFileIsAsClosedAndAsUnconfinedAsAnyInput) {
  play("even.db", {0, 2});
  play("odd.db", {1, 2}, false);
  fs::permissions(file("odd.db"), fs::perms{0600});
  merge("all.db", {"even.db", "odd.db"});
  EXPECT_EQ(fs::status(file("all.db")).permissions(), fs::perms{0600});
  EXPECT_EQ(Database::open_to_read(file("all.db")).settings()["sandbox"], "false");
}

TEST_F(MergeTest, EachForfeitKeepsItsEvidence) {
  Database one = make("a.db");
  Database other = make("b.db");
  write(one, {match(0, "first")});
  write(other, {match(2, "second"), match(3, "first")});
  merge("all.db", {"a.db", "b.db"});
  const Database merged = Database::open_to_read(file("all.db"));
  EXPECT_EQ(merged.match(MatchId{2}).forfeits.at(0).errors, "second");
  EXPECT_EQ(merged.match(MatchId{3}).forfeits.at(0).errors, "first");
}

}  // namespace
}  // namespace snakeladder
