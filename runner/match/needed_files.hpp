#pragma once

#include <functional>
#include <vector>

#include "runner/base/descriptor.hpp"

namespace snakeladder {

// The files that a bot was promised. If one goes while it plays, that is the host's fault.
struct NeededFiles {
  struct File {
    std::string path;
    std::int64_t size = -1;  // of a plain file that must not change; otherwise -1
  };

  // These are the manifest of its frozen copy, its program and its `read` paths. They are few
  // enough to check for each match.
  std::vector<fs::path> roots;
  // These are all the files of its frozen copy. They are checked only when it forfeits.
  std::vector<File> frozen;
  // Only a bot with `read` paths has this. It throws std::system_error unless they hold what the
  // version was made of, and returns a number that changes whenever one of their files is written.
  std::function<std::uint64_t()> require_read_files{};

  struct Roots {
    std::optional<std::string> missing;  // the first root that is missing
    std::uint64_t identity = 0;          // changes when one is replaced
  };
  Roots look_at_roots() const;
  // Gives the first frozen file that is missing or altered.
  std::optional<std::string> damaged_file() const;
};

}  // namespace snakeladder
