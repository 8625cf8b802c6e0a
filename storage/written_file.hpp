#pragma once

#include "storage/file_watch.hpp"
#include "storage/sqlite.hpp"

namespace snakeladder {

// Gives an unused name such as NAME.TAG.db or NAME.TAG-2.db beside the file NAME.db. If that folder
// has gone, the name lies in the nearest folder above.
fs::path free_name_near(const fs::path& file, std::string_view tag);

// The files of a database that is open to write, and what is done if they are moved or overwritten.
//
// SQLite knows its log by the name that the database had when it was opened. If the file moves,
// SQLite writes on, and at the end leaves the log, with all that is in it, under the old name.
class WrittenFile {
 public:
  // The connection must have made its log, if it is to have one.
  WrittenFile(const fs::path& path, RunnerLock lock, bool has_log);

  bool has_log() const { return watch_ != nullptr; }
  std::int64_t pages_in_log() const;
  std::int64_t log_bytes() const;

  // Says whether the file or its log has been renamed, replaced or removed since it was opened.
  bool has_moved() const;
  // Puts all that was committed into a file that can be opened, and gives a message that says
  // where. Nothing may be written after that.
  std::string rescue(const SqliteConnection& connection) const;
  // Gives a free name near the file, for matches that cannot be stored in it.
  fs::path rescue_path() const;
  fs::perms mode() const { return files_.front().mode; }

  // Says whether another program has written over a file that has a log. If so the log is dropped,
  // since it would damage that program's file.
  bool drop_log_if_overwritten(const SqliteConnection& connection);
  // Moves the log into the file, unless the file has been overwritten.
  void checkpoint(const SqliteConnection& connection);

 private:
  void remove_companions() const;

  fs::path path_;
  RunnerLock lock_;
  std::unique_ptr<FileWatch> watch_;
  // These are the file, its -wal and its -shm as they were opened. Without a log there is only one.
  std::vector<FileIdentity> files_;
  bool is_overwritten_ = false;
};

}  // namespace snakeladder
