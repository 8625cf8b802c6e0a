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

  // The mark of its frozen copy, its program and its read paths: few enough to check each match.
  std::vector<fs::path> roots;
  // All of its frozen copy. Checked only when it forfeits.
  std::vector<File> frozen;
  // For a bot with `read` paths. Throws std::system_error unless they hold what its version was
  // made of. Returns a number that changes whenever one of their files is written.
  std::function<std::uint64_t()> require_read_files{};

  struct Roots {
    std::optional<std::string> missing;  // the first that is
    std::uint64_t identity = 0;          // changes when one is replaced
  };
  Roots look_at_roots() const;
  // The first that is missing or altered, or nothing.
  std::optional<std::string> damaged_file() const;
};

}  // namespace snakeladder
