#pragma once

#include "runner/bots/bot_store.hpp"
#include "runner/stored/stored_sprt.hpp"

namespace snakeladder {

// A use of `sprt`, and how it stands.
struct PastTest : StoredSprt {
  fs::path database;
  std::int64_t last_played_ms = 0;  // since 1970

  // Whether the version was NEW or OLD.
  bool compares(const std::string& version) const {
    return tally.new_bot.version == version || tally.old_bot.version == version;
  }
};

// Gives the tests that the store knows in which one of these versions was NEW or OLD, the oldest
// first. It warns of a database that it cannot read, and goes on.
std::vector<PastTest> past_tests_of(const std::set<std::string>& versions, const BotStore& store);

}  // namespace snakeladder
