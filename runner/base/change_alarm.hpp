#pragma once

#include <span>

#include "runner/base/descriptor.hpp"

namespace snakeladder {

// Tells with one system call whether some folders or files may have changed. It hears what this
// machine does through those very paths. So it misses another machine's writes, writes through
// mapped memory, and writes through a hard link that lies elsewhere.
class ChangeAlarm {
 public:
  // Adds these paths. Watching a folder covers the files in it, but not its subfolders.
  void watch(std::span<const std::string> paths);

  // Whether anything has happened since the last call. It is always true until `watch` has
  // succeeded, which the host's limits on inotify may prevent.
  bool take_ring();

 private:
  Descriptor events_;
};

}  // namespace snakeladder
