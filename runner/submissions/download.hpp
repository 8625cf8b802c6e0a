#pragma once

#include <map>
#include <string>

#include "runner/submissions/unpack.hpp"

namespace snakeladder {

// An archive can only be one upload, and it is past the limits of one.
struct OversizedUpload : NotUnderstood {
  using NotUnderstood::NotUnderstood;
};

// An archive that may hold one upload or many. Which it is decides how large it may be, so at first
// only its outline is unpacked: its files, with no contents but the start of each source. If they
// are more than one upload may have, the outline is only the top level.
class Download {
 public:
  // Unpacks the outline in `folder`. Throws NotUnderstood.
  Download(fs::path archive, fs::path folder, bool is_one_authors);

  // Gives the folder whose entries are the archive's top level, past a folder that only wraps them.
  const fs::path& contents() const { return contents_; }
  bool is_wrapped() const { return contents_ != folder_; }

  // Fills in the files of each entry of contents() that is within the limits of an upload. Returns
  // the other entries, each with the limit that it passes.
  std::map<fs::path, std::string> unpack_uploads() const;

 private:
  fs::path entry_that_holds(const fs::path& file) const;
  void unpack_outline(bool is_top_level_only) const;

  fs::path archive_;
  fs::path folder_;
  fs::path contents_;
  std::map<fs::path, std::string> too_large_;
};

}  // namespace snakeladder
