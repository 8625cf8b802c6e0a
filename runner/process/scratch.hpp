#pragma once

#include "runner/process/descriptor.hpp"

namespace snakeladder {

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

// The bytes that a folder's files take up, or more than `enough` once that is passed.
std::int64_t bytes_in_folder(const fs::path& folder, std::int64_t enough);

// One bot's TMPDIR, used by one bot after another.
class Scratch {
 public:
  // `mounted`: a memory file system of its own, which the kernel caps.
  Scratch(fs::path path, bool mounted) : path_(std::move(path)), mounted_(mounted) {}
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() { discard(); }

  // Makes it, unless the last bot left it untouched.
  void prepare(std::int64_t capacity);
  void discard_if_touched() noexcept;
  void discard() noexcept;

  const fs::path& path() const { return path_; }
  const Descriptor& folder() const { return folder_; }
  std::int64_t bytes_used() const;

 private:
  bool touched() const;

  fs::path path_;
  bool mounted_;
  Descriptor folder_;
  std::int64_t capacity_ = 0;
};

}  // namespace snakeladder
