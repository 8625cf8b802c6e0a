#pragma once

#include <sys/stat.h>

#include <chrono>
#include <vector>

#include "runner/base/descriptor.hpp"

namespace snakeladder {

// Remembers the inode, size and time of change of some paths, to tell cheaply whether any has been
// touched since. A folder's stamp changes when a name in it comes or goes.
class FileStamps {
 public:
  // Returns what lstat found. That is all zero for a missing path, whose absence is remembered.
  struct stat add(std::string path);

  bool still_hold() const;
  // File systems keep time coarsely, so a file that was just written may change again unseen.
  bool are_old_enough() const { return time_to_age_.count() == 0; }
  // Says how long to wait until any further change is sure to show in a stamp.
  std::chrono::nanoseconds time_to_age() const { return time_to_age_; }

 private:
  struct Stamp {
    std::uint64_t inode;
    std::int64_t size;
    std::int64_t changed_ns;

    bool operator==(const Stamp&) const = default;
  };
  static Stamp stamp_of(const std::string& path, struct stat& status);

  std::vector<std::pair<std::string, Stamp>> stamps_;
  std::chrono::nanoseconds time_to_age_{};
};

}  // namespace snakeladder
