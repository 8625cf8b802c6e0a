// The driver, the graph, the writer and the ladder on many threads. scripts/test.sh --threads runs
// these under TSan.
#include "runner/analysis/ranking.hpp"
#include "runner/tournament/ladder.hpp"
#include "tests/storage/sample.hpp"

namespace snakeladder {
namespace {

using DriverTest = StorageTest;

// Like a Swiss tournament: no round starts before the last has ended.
class InRounds final : public Scheduler {
 public:
  static constexpr int rounds = 30;
  static constexpr int groups_in_round = 5;

  std::variant<Group, Wait, Done> next() override {
    const int round = given_ / groups_in_round;
    if (round == rounds) {
      return Done();
    }
    if (ended < round * groups_in_round) {
      return Wait();
    }
    const int id = given_++;
    return Group{GroupId{id}, {}, round, Seed{id}, {EntrantId{0}, EntrantId{1}}};
  }

  void on_result(const GroupResult& result) override {
    EXPECT_EQ(result.matches.size(), 2U);
    EXPECT_EQ(result.group.round, ended++ / groups_in_round);
  }

  int ended = 0;

 private:
  int given_ = 0;
};

TEST_F(DriverTest, ASchedulerCanMakeTheGraphWait) {
  const Config config = sample_config(folder.path());
  for (const auto& [name, workers] : {std::pair("many.db", 6), std::pair("one.db", 1)}) {
    const BotBuilder builder(config, file(name), {});
    OpenTournament opened =
        open_for_run(config, file(name), builder, false, Database::Journal::write_ahead);
    InRounds scheduler;
    Driver({"test", opened.database, builder.sandbox(), TournamentSettings::of(config), {workers}},
           scheduler, opened.field.ready)
        .play();
    EXPECT_EQ(scheduler.ended, InRounds::rounds * InRounds::groups_in_round);
    EXPECT_EQ(opened.database.count_matches(), 2 * scheduler.ended);
  }
}

TEST_F(DriverTest, ALadderTakesInABotWhileItPlaysForAGoal) {
  Config config = sample_config(folder.path());
  write_file_whole(config.file, config.text + "[[bot]]\nname = 'late'\nbuiltin = 'flood'\n");
  // The goal is out of reach. A loaded machine may need longer to see the change.
  std::int64_t of_late_bot = 0;
  for (std::chrono::seconds limit(2); of_late_bot == 0 && limit.count() < 100; limit *= 2) {
    const BotBuilder builder(config, file("a.db"), {});
    const auto [database, goal_is_met] =
        play_ladder(config, builder, {file("a.db"), {4, limit}, {.error = 0.01}});
    EXPECT_FALSE(goal_is_met);
    EXPECT_EQ(database.rating_history().back().matches, database.count_matches());
    of_late_bot = database.connection().integer("SELECT count(*) FROM results WHERE bot = 'late'");
  }
  EXPECT_GT(of_late_bot, 0);
}

}  // namespace
}  // namespace snakeladder
