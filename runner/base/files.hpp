#pragma once

#include <vector>

#include "runner/base/descriptor.hpp"

namespace snakeladder {

// Returns as many of the folder's entries as can be listed, and none if it is missing.
std::vector<fs::path> entries_of(const fs::path& folder);

// Returns at most so many bytes, and none if the file cannot be read.
std::string start_of(const fs::path& file, std::size_t bytes);

// Replaces a file in one step, so that it holds either the old text or the new, even if this
// process is killed. The file gets at most the rights in `mode`.
void write_file_whole(const fs::path& path, std::string_view text, fs::perms mode = fs::perms::all);

// Writes to what the user named. A file is replaced whole and keeps its mode, a link is followed,
// and a pipe or a device is written to.
void write_output(const fs::path& path, std::string_view text);

// Returns the widest mode for a new file that is to hold this one's secrets. It allows reading and
// writing to those who may read this one.
fs::perms mode_for_readers_of(const fs::path& file);

// Gives a new file the mode and, if it may, the owner of the one that it is to replace.
void copy_mode_and_owner(const fs::path& from, const fs::path& to);

// Renames a file, and waits until the new name is on the disk, where the file system allows that.
void rename_durably(const fs::path& from, const fs::path& to);

// Removes a folder whatever its depth and the modes in it. Does what it can, and never throws.
void remove_tree(const fs::path& folder) noexcept;

// A folder that is removed with this object. If the process is killed instead, the next one that
// makes a folder with the same parent and prefix removes it.
class TemporaryFolder {
 public:
  TemporaryFolder(const fs::path& parent, const std::string& prefix);
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder() { remove_tree(path_); }

  const fs::path& path() const { return path_; }

 private:
  fs::path path_;
  Descriptor lock_;
};

}  // namespace snakeladder
