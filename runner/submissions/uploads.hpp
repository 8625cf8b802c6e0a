#pragma once

#include <string>
#include <vector>

#include "runner/base/files.hpp"
#include "runner/submissions/upload_name.hpp"

namespace snakeladder {

// Beside the config: the submissions that had to be unpacked or mended, a folder for each bot.
constexpr const char* unpacked_folder = "unpacked";

// One author's submission, as it was delivered.
struct Upload {
  struct Part {
    fs::path path;
    std::string name;  // that its author gave it
  };

  std::string full_name;  // of its first part, as delivered
  UploadName name;
  std::vector<Part> parts;  // a folder, an archive, or loose files
  bool stays = false;       // it lies in the user's own folder, and not in an archive
};

// Finds the submissions in what the user names.
class UploadFinder {
 public:
  // `own`: the config's folder, which is no submission. Archives are unpacked in `workspace`.
  UploadFinder(fs::path own, fs::path workspace)
      : own_(std::move(own)), workspace_(std::move(workspace)) {}

  // Takes a folder or an archive of submissions. Throws std::invalid_argument.
  void add_many(const fs::path& path);
  // The same, but the path may also be one submission itself.
  void add_one_or_many(const fs::path& path);

  // Of each author only the last attempt.
  std::vector<Upload> uploads() const;

 private:
  fs::path contents_of(const fs::path& path);
  void add_entries_of(const fs::path& folder, bool stays);
  void add_entry(const fs::path& entry, bool stays);

  fs::path own_;
  fs::path workspace_;
  int unpacked_ = 0;
  std::vector<Upload> found_;
};

}  // namespace snakeladder
