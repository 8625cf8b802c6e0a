// Real SQLite files with made-up matches.
#pragma once

#include <gtest/gtest.h>

#include "runner/base/files.hpp"
#include "runner/tournament/run.hpp"
#include "storage/writer.hpp"

namespace snakeladder {

inline Config sample_config(const fs::path& folder) {
  return parse_config(
      "rounds = 50\n[[bot]]\nname = 'a'\nbuiltin = 'random'\n"
      "[[bot]]\nname = 'b'\nbuiltin = 'greedy'\n[board]\nmax_ticks = 20\n",
      folder / "tournament.toml", Need::full_table);
}

struct StorageTest : testing::Test {
  fs::path file(const char* name) const { return folder.path() / name; }

  // With a plan of 100 matches of two bots, and none played.
  Database make(const char* name,
                Database::Journal journal = Database::Journal::write_ahead) const {
    const Config config = sample_config(folder.path());
    return open_for_run(config, file(name), BotBuilder(config, file(name), {}), false, journal)
        .database;
  }

  static MatchRecord match(std::int64_t id, const std::string& errors = "") {
    MatchRecord record{MatchId{id}, GroupId{id / 2}, {}, id / 2, Seed{id / 2 + 100},
                       7,           1'000'000 + id};
    record.seats = {
        {{.length = 6, .apples = 1}, EntrantId{id % 2}, 1, 250},
        {{.length = 5, .died_at = 7, .death = Death::timeout}, EntrantId{1 - id % 2}, 2, 900}};
    record.forfeits = {{1, {ForfeitReason::asleep, 0, 100'000, 30'000, 71'000}, "asleep", errors}};
    record.replay = "moves";
    record.ferret_trail = {33, 33, 34};
    return record;
  }

  void write(Database& database, std::vector<MatchRecord> matches, const char* sandbox = "on") {
    Writer writer(database, {{}, 1, "test", "0", "here", sandbox}, warn);
    writer.submit(std::move(matches));
    writer.finish();
  }

  TemporaryFolder folder{fs::temp_directory_path(), "snakeladder-unit-"};
  std::atomic<int> warnings = 0;
  Writer::Warn warn = [this](const std::string& /*warning*/) { ++warnings; };
};

}  // namespace snakeladder
