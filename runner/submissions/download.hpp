#pragma once

#include <map>
#include <string>

#include "runner/submissions/unpack.hpp"

namespace snakeladder {

// An archive that may hold one upload or many. Which it is decides how large it may be, so at first
// only its outline is unpacked: all its files, with no contents but the start of each source.
class Download {
 public:
  // Unpacks the outline in `folder`. Throws NotUnderstood.
  Download(fs::path archive, fs::path folder);

  // Gives the folder whose entries are the archive's top level, past a folder that only wraps them.
  const fs::path& contents() const { return contents_; }
  bool is_wrapped() const { return contents_ != folder_; }

  // Fills in the files of each entry of contents() that is within the limits of an upload. Returns
  // the other entries, each with the limit that it passes.
  std::map<fs::path, std::string> unpack_uploads() const;

 private:
  fs::path entry_that_holds(const fs::path& file) const;

  fs::path archive_;
  fs::path folder_;
  fs::path contents_;
  std::map<fs::path, std::int64_t> sizes_;  // The keys are the paths in the archive.
};

}  // namespace snakeladder
