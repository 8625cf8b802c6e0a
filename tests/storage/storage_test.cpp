#include "storage/editor.hpp"
#include "storage/packed_matches.hpp"
#include "storage/stored_ids.hpp"
#include "storage/waiting.hpp"
#include "tests/storage/sample.hpp"

namespace snakeladder {
namespace {

TEST_F(StorageTest, AMatchReadsBackAsItWasWritten) {
  Database database = make("a.db");
  write(database, {match(5, "trace"), match(4, "trace")});
  const MatchRecord read = database.match(MatchId{5});
  EXPECT_EQ(std::tuple(read.group, read.round, read.seed, read.ticks, read.ended_ms, read.replay),
            std::tuple(GroupId{2}, 2, Seed{102}, 7, 1'000'005, "moves"));
  EXPECT_EQ(Score(read.seats[1]), Score(match(5).seats[1]));
  EXPECT_EQ(std::tuple(read.seats[0].entrant, read.seats[0].place, read.seats[0].cpu_us),
            std::tuple(EntrantId{1}, 1, 250));
  ASSERT_EQ(read.forfeits.size(), 1U);
  const auto& [seat, forfeit, detail, errors] = read.forfeits[0];
  EXPECT_EQ(std::tuple(seat, forfeit.reason, forfeit.limit, forfeit.slept_us, detail, errors),
            std::tuple(1U, ForfeitReason::asleep, 100'000, 71'000, "asleep", "trace"));
  EXPECT_EQ(database.connection().integer("SELECT count(*) FROM texts"), 2);
  EXPECT_EQ(database.ferret_visits(database.scenarios()[0])[33], 4);
  EXPECT_EQ(database.calls().at(0).id, read.call);
}

TEST_F(StorageTest, AFailedCommitStoresNoPartOfItsMatches) {
  Database database = make("a.db");
  write(database, {match(1)});
  EXPECT_THROW(write(database, {match(0), match(1)}), std::invalid_argument);
  EXPECT_EQ(database.count_matches(), 1);
  EXPECT_EQ(database.ferret_visits(database.scenarios()[0])[33], 2);
}

TEST_F(StorageTest, TheSandboxSettingTellsOfEveryMatch) {
  Database database = make("a.db");
  write(database, {}, "off");
  EXPECT_EQ(database.settings()["sandbox"], "true");
  write(database, {match(0)}, "off");
  write(database, {match(1)});
  EXPECT_EQ(database.settings()["sandbox"], "false");
}

TEST_F(StorageTest, EachMachinesPartInACallIsStoredOnce) {
  Database database = make("a.db");
  Call far{{}, 1, "test", "0", "lab1", "off", "lab/lab1", 8, 2.5, 1.5};
  std::vector<MatchRecord> matches{match(0), match(1), match(2)};
  matches[1].played_in = std::make_shared<Call>(far);
  matches[2].played_in = std::make_shared<Call>(far);
  write(database, matches);
  far.id = database.match(MatchId{2}).call;
  ASSERT_EQ(database.calls().size(), 2U);
  EXPECT_EQ(database.calls()[1], far);
  EXPECT_EQ(database.match(MatchId{1}).call, far.id);
  EXPECT_EQ(database.settings()["sandbox"], "false");
  const std::vector<MachineTotals> machines = database.machines();
  ASSERT_EQ(machines.size(), 2U);
  EXPECT_EQ(std::tuple(machines[0].name, machines[0].matches), std::tuple("here", 1));
  const auto& [name, host, cores, slowdown, played, forfeits] = machines[1];
  EXPECT_EQ(std::tuple(name, host, cores, slowdown, played, forfeits),
            std::tuple("lab/lab1", "lab1", 8, 1.5, 2, 2));
}

TEST_F(StorageTest, TheMachinesStatesGoWithTheProgress) {
  Database database = make("a.db");
  ProgressRecord progress{.command = "run",
                          .machines = {{"z/0", "z", 4, 1.25, "lost", "cut off", 7}, {"a/0"}}};
  for (int time = 0; time < 2; ++time) {
    Editor(database).save_progress(progress);
    EXPECT_EQ(database.progress().value().machines, progress.machines);
    progress.machines.pop_back();
  }
}

TEST_F(StorageTest, PackingKeepsAllOfAMatch) {
  MatchRecord full = match(id_limit - 1, std::string("\0\xff", 2));
  full.seed = Seed{-5};
  full.seats[0] = {{1, 2, 3, 4, 5, 6, 7, 8, Death::self}, EntrantId{300}, 9, 1'000'000'000'000};
  full.seats[0].end = {63, Algorithm::forgetful};
  full.metrics = {{{"depth", 3, -0.1, -1e300, 2, 0}, 1}};
  full.logs = {{1, std::string(200, 'x')}};
  full.trial_params = {{0, "{}"}};
  full.played_in = std::make_shared<Call>();
  std::vector<MatchRecord> read;
  std::vector matches{match(0), full, match(1)};
  PackedMatches(matches).for_each([&](MatchRecord& one) { read.push_back(one); });
  ASSERT_EQ(read.size(), 3U);
  const auto fields_of = [](const MatchRecord& one) {
    const SeatRecord& seat = one.seats.at(0);
    const auto& [loser, forfeit, detail, errors] = one.forfeits.at(0);
    return std::tuple(one.id, one.group, one.round, one.seed, one.ticks, one.ended_ms, one.replay,
                      Score(seat), seat.entrant, seat.place, seat.cpu_us, seat.end, loser,
                      forfeit.reason, forfeit.limit, forfeit.slept_us, detail, errors,
                      one.played_in);
  };
  EXPECT_EQ(fields_of(read[1]), fields_of(full));
  EXPECT_EQ(fields_of(read[2]), fields_of(match(1)));
  EXPECT_EQ(Metric(read[1].metrics.at(0)), Metric(full.metrics[0]));
  EXPECT_EQ(read[1].logs.at(0).text, full.logs[0].text);
  EXPECT_EQ(read[1].trial_params.at(0).text, "{}");
}

TEST_F(StorageTest, StoredIdsAreThoseOfAllItsDatabases) {
  Database one = make("a.db");
  Database other = make("b.db");
  write(one, {match(0), match(1023), match(5'000'000)});
  write(other, {match(1023), match(1024)});
  StoredIds ids({&one, &other});
  std::vector<std::int64_t> all;
  ids.for_each([&](MatchId id) { all.push_back(number(id)); });
  EXPECT_EQ(all, (std::vector<std::int64_t>{0, 1023, 5'000'000, 1024}));
  for (const std::int64_t id : {5'000'000, 1, 1024, 1025, 0, 5'000'001}) {
    EXPECT_EQ(ids.has(MatchId{id}), std::ranges::count(all, id) == 1) << id;
  }
}

TEST_F(StorageTest, TheWriterTakesMatchesFromManyThreads) {
  Database database = make("a.db");
  Writer writer(database, {}, warn);
  {
    std::vector<std::jthread> threads(4);
    for (int first = 0; first < 4; ++first) {
      threads[first] = std::jthread([&, first] {
        for (int id = first; id < 2000; id += 4) {
          writer.submit({match(id)});
          if (id % 500 == first) {
            writer.flush();
            const std::lock_guard lock(database.mutex());
            EXPECT_EQ(database.match(MatchId{id}).ticks, 7);
          }
        }
      });
    }
  }
  writer.finish();
  EXPECT_EQ(database.count_matches(), 2000);
}

TEST_F(StorageTest, TheWriterWaitsForAReaderAndSaysSo) {
  Database database = make("a.db", Database::Journal::rollback);
  const Database reader = Database::open_to_read(file("a.db"));
  set_wait_hooks({.warn = warn});
  Writer writer(database, {}, warn);
  writer.submit({match(0)});
  for (int tries = 0; warnings == 0 && tries < 3000; ++tries) {
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  reader.pause_reading([&] { writer.finish(); });
  set_wait_hooks({});
  EXPECT_EQ(warnings, 1);
  EXPECT_EQ(reader.count_matches(), 1);
}

TEST_F(StorageTest, ThereIsNoRoomForOneEntrantTooMany) {
  Database database = make("a.db");
  database.connection().transaction([&] {
    for (std::size_t bot = 2; bot < most_entrants; ++bot) {
      Editor(database).enter({.name = std::to_string(bot), .version = "v"});
    }
  });
  EXPECT_EQ(Editor(database).enter({.name = "2", .version = "v"}), EntrantId{2});
  EXPECT_THROW(Editor(database).enter({.name = "2", .version = "w"}), std::invalid_argument);
  EXPECT_EQ(database.entrants().size(), most_entrants);
}

}  // namespace
}  // namespace snakeladder
