#pragma once

#include "storage/database_file.hpp"

namespace snakeladder {

// Notices when a database with a write-ahead log is written over in place, as by `cp`. SQLite
// would not: it reads recent pages from the log, and would later write them into the other file.
//
// Under a log, only a checkpoint may change the file itself, whoever asks for it and also after a
// VACUUM. Every checkpoint leaves its mark in the log's index, the -shm file. So a file that
// changes while that mark stays the same has been overwritten.
//
// It holds descriptors of the files, so it must outlive the connection: see database_file.hpp.
class FileWatch {
 public:
  // The path is canonical, and a connection has the log open.
  explicit FileWatch(const fs::path& path);

  // Compares the file with the last look. A checkpoint in between hides an overwriting, so look
  // just before and just after one.
  bool finds_overwritten();

  std::int64_t pages_in_log() const;
  void sync_log() const;

 private:
  struct Look {
    std::string checkpoint_mark;
    std::int64_t size = 0;
    std::string first_pages;
  };

  std::string checkpoint_mark() const;
  // Returns nothing while a checkpoint is under way.
  std::optional<Look> look() const;

  fs::path index_path_;
  OpenFile file_;
  OpenFile log_;
  OpenFile index_;
  std::optional<Look> last_;
};

}  // namespace snakeladder
