#pragma once

#include <deque>

#include "storage/catalog.hpp"
#include "storage/packed_matches.hpp"

namespace snakeladder {

// Says about how much memory a match's record takes.
std::size_t bytes_of(const MatchRecord& match);

// A database's catalog and the latest matches of one call, held in memory. They make a database of
// their own if the file is overwritten, or cannot be written.
class SpareCopy {
 public:
  explicit SpareCopy(const Database& database) : catalog_(database) {}

  // Call this whenever the catalog may have changed.
  void renew_catalog(const Database& database) { catalog_ = Catalog(database); }
  // The matches must have their `played_in`. The oldest stored ones are forgotten when they take
  // too much memory, but the unstored ones never are.
  void add_stored(std::vector<MatchRecord>& matches);
  void add_unstored(std::vector<MatchRecord>& matches);
  void forget_stored();

  std::size_t count_matches() const;
  // Writes all that it holds into an empty database.
  void write_to(Database& empty) const;

 private:
  struct Commit {
    PackedMatches matches;
    std::size_t unpacked_bytes;
  };

  Catalog catalog_;
  std::deque<Commit> stored_;
  std::size_t stored_bytes_ = 0;  // unpacked
  std::deque<MatchRecord> unstored_;
};

}  // namespace snakeladder
