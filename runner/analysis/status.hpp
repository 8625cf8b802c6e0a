#pragma once

#include <optional>
#include <string>

#include "runner/analysis/news.hpp"
#include "runner/base/table.hpp"
#include "storage/database.hpp"

namespace snakeladder {

// Says whether a database is being played, and how far that has come.
struct PlayStatus {
  static PlayStatus of(const Database& database, bool is_playing);

  // The table has one row, and nothing that the public may not see.
  Table table() const;
  std::string in_words() const;

  bool is_playing = false;
  std::int64_t matches = 0;
  std::int64_t bytes = 0;
  std::optional<ProgressRecord> progress{};
  std::vector<std::string> benched{};
  // These are the bots whose latest files cannot play, each with the cause. That may quote paths
  // and a build's log, and so may the news.
  std::vector<std::pair<Entrant, std::string>> failures{};
  std::vector<News> latest_news{};
};

// Gives a row for each machine that has stored matches, or was part of the last call that played.
// The columns are those of the view `machines`, and then `state` and its cause, `detail`. Those two
// are empty for a machine that was no part of that call. A cause may quote paths and stderr.
//
// The database must be open to read. This calls keep_open on its file.
Table machine_table(const Database& database);

}  // namespace snakeladder
