#pragma once

#include <optional>
#include <string>

#include "runner/base/table.hpp"
#include "storage/database.hpp"

namespace snakeladder {

// Says whether a database is being played, and how far that has come.
struct PlayStatus {
  static PlayStatus of(const Database& database, bool is_playing);

  // The table has one row.
  Table table() const;
  std::string json() const;
  std::string in_words() const;

  bool is_playing = false;
  std::int64_t matches = 0;
  std::int64_t bytes = 0;
  std::optional<ProgressRecord> progress{};
};

}  // namespace snakeladder
