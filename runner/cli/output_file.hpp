#pragma once

#include <optional>
#include <span>

#include "runner/base/files.hpp"

namespace snakeladder {

// Refuses to write to a config, to a database, to one of the command's `inputs`, and to a place
// where no file can be.
void require_writable_output(const fs::path& output, std::span<const fs::path> inputs);

// Sends standard output to a file. What was in the file stays until commit(), so a command that
// fails destroys nothing. A pipe or a device is written to at once.
class OutputFile {
 public:
  OutputFile(fs::path path, std::vector<fs::path> inputs);

  // Standard output must have been flushed.
  void commit() const;

 private:
  fs::path path_;
  std::vector<fs::path> inputs_;
  std::optional<TemporaryFolder> draft_folder_;
  fs::path draft_;  // It is empty for a pipe or a device.
};

}  // namespace snakeladder
