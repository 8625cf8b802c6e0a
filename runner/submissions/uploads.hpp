#pragma once

#include <string>
#include <utility>
#include <vector>

#include "runner/base/files.hpp"
#include "runner/submissions/upload_name.hpp"

namespace snakeladder {

// This folder lies beside the config. It has a folder for each bot that was unpacked or mended.
constexpr const char* unpacked_folder = "unpacked";

// One author's submission, as it was delivered.
struct Upload {
  struct Part {
    fs::path path;
    std::string name;  // This is its author's name for it.
  };

  std::string full_name;  // This is the name under which the last part was delivered.
  UploadName name;
  std::vector<Part> parts;    // These are a folder, an archive, or loose files.
  bool is_users_own = false;  // It lies in a folder of the user's, and not in an archive.
  fs::path origin;            // This is the path that the user named.
};

// Finds the submissions in what the user names.
class UploadFinder {
 public:
  // The config's folder is never taken for a submission. Archives are unpacked in `workspace`.
  // `known` has the full names of the uploads that were entered before.
  UploadFinder(fs::path config_folder, fs::path workspace, std::vector<std::string> known)
      : config_folder_(std::move(config_folder)),
        workspace_(std::move(workspace)),
        known_submissions_(std::move(known)) {}

  // Takes a folder or an archive of submissions. Throws std::invalid_argument.
  void add_many(const fs::path& path);
  // Works like add_many, but the path may also be one submission itself.
  void add_one_or_many(const fs::path& path);

  // Returns only the last attempt of each author.
  std::vector<Upload> uploads() const;

 private:
  bool is_known(const fs::path& entry) const;
  bool is_among_known_folders(const fs::path& folder) const;
  bool is_named_after_author(const fs::path& folder) const;
  fs::path contents_of(const fs::path& path);
  std::vector<fs::path> known_among(std::vector<fs::path> entries, const fs::path& whole) const;
  std::vector<Upload> found_without_false_ids() const;
  void add_entries_of(const fs::path& folder, bool is_users_own);
  void add_entry(const fs::path& entry, bool is_users_own);

  fs::path config_folder_;
  fs::path workspace_;
  std::vector<std::string> known_submissions_;
  fs::path origin_;
  int archive_count_ = 0;
  std::vector<Upload> found_;
};

}  // namespace snakeladder
