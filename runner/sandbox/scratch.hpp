#pragma once

#include "runner/base/files.hpp"

namespace snakeladder {

constexpr int most_scratch_files = 16384;

// The bytes that a folder's files take up, or more than `enough` once that is passed.
std::int64_t bytes_in_folder(const fs::path& folder, std::int64_t enough);

// One bot's TMPDIR, used by one bot after another.
class Scratch {
 public:
  // If `mounted`, it is a memory file system of its own, which the kernel caps.
  Scratch(fs::path path, bool mounted) : path_(std::move(path)), mounted_(mounted) {}
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() { discard(); }

  // Makes the folder, unless the last bot left it untouched.
  void prepare(std::int64_t capacity);
  void discard_if_touched() noexcept;
  void discard() noexcept;

  const fs::path& path() const { return path_; }
  const Descriptor& folder() const { return folder_; }
  std::int64_t bytes_used() const;
  // Gives 0 on a disk, where files are not limited in number but count as bytes.
  std::int64_t files_used() const;
  // Whether it is on a disk that has filled up before the bot has had all its room.
  bool disk_is_full() const;

 private:
  bool touched() const;

  fs::path path_;
  bool mounted_;
  Descriptor folder_;
  std::int64_t capacity_ = 0;
};

}  // namespace snakeladder
