#pragma once

#include <string>
#include <utility>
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

  std::string full_name;  // as delivered, of its last part, which tells the attempt
  UploadName name;
  std::vector<Part> parts;  // a folder, an archive, or loose files
  bool stays = false;       // it lies in the user's own folder, and not in an archive
  fs::path origin;          // the path that the user named
};

// Finds the submissions in what the user names.
class UploadFinder {
 public:
  // `own`: the config's folder, which is no submission. Archives are unpacked in `workspace`.
  // `known`: the full names of the uploads that were entered before.
  UploadFinder(fs::path own, fs::path workspace, std::vector<std::string> known)
      : own_(std::move(own)), workspace_(std::move(workspace)), known_(std::move(known)) {}

  // Takes a folder or an archive of submissions. Throws std::invalid_argument.
  void add_many(const fs::path& path);
  // The same, but the path may also be one submission itself.
  void add_one_or_many(const fs::path& path);

  // Of each author only the last attempt.
  std::vector<Upload> uploads() const;

 private:
  bool is_known(const fs::path& entry) const;
  bool is_named_after_author(const fs::path& folder) const;
  fs::path contents_of(const fs::path& path);
  std::vector<fs::path> known_among(std::vector<fs::path> entries, const fs::path& whole) const;
  std::vector<Upload> found_without_false_ids() const;
  void add_entries_of(const fs::path& folder, bool stays);
  void add_entry(const fs::path& entry, bool stays);

  fs::path own_;
  fs::path workspace_;
  std::vector<std::string> known_;
  fs::path origin_;
  int unpacked_ = 0;
  std::vector<Upload> found_;
};

}  // namespace snakeladder
