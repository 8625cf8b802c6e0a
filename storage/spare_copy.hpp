#pragma once

#include <deque>

#include "storage/database.hpp"

namespace snakeladder {

// About how much memory a match takes.
std::size_t bytes_of(const MatchRecord& match);

// A database's catalog and the latest matches of one call, held in memory. They make a database of
// their own if the file is overwritten, or cannot be written.
class SpareCopy {
 public:
  SpareCopy(const Database& database, Call call);

  // Call this whenever the catalog may have changed.
  void renew_catalog(const Database& database);
  // The oldest of these are forgotten when they take too much memory.
  void add_stored(std::vector<MatchRecord>& matches);
  void add_unstored(std::vector<MatchRecord>& matches);
  void forget_stored();

  std::size_t count_matches() const { return stored_.size() + unstored_.size(); }
  // Writes all that it holds into an empty database.
  void write_to(Database& empty) const;

 private:
  Call call_;
  std::optional<Database> catalog_;
  std::deque<MatchRecord> stored_;
  std::size_t stored_bytes_ = 0;
  std::deque<MatchRecord> unstored_;
};

}  // namespace snakeladder
