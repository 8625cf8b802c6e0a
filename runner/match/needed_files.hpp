#pragma once

#include <vector>

#include "runner/base/descriptor.hpp"

namespace snakeladder {

// The files that a bot was promised. If one goes while it plays, that is the host's fault.
struct NeededFiles {
  struct File {
    std::string path;
    std::int64_t size = -1;  // of a plain file that must not change; otherwise -1
  };

  // Its program, its read paths and the mark of its frozen copy: few enough to check each match.
  std::vector<fs::path> roots;
  // All of its frozen copy. Checked only when it forfeits.
  std::vector<File> frozen;

  // These give the first that is missing or altered, or nothing.
  std::optional<std::string> missing_root() const;
  std::optional<std::string> damaged_file() const;
};

}  // namespace snakeladder
