#pragma once

#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "runner/base/files.hpp"
#include "runner/submissions/download.hpp"
#include "runner/submissions/upload_name.hpp"

namespace snakeladder {

// This folder lies beside the config. It has a folder for each bot that was unpacked or mended.
constexpr const char* unpacked_folder = "unpacked";
// This one lies there too. `add --check` writes to it, unless it is given another.
constexpr const char* feedback_folder = "feedback";

// One author's submission, as it was delivered.
struct Upload {
  struct Part {
    fs::path path;
    std::string name;       // This is its author's name for it.
    std::string failure{};  // This says why its files could not be had, if they could not.
  };

  std::string full_name;  // This is the name under which the last part was delivered.
  UploadName name;
  std::vector<Part> parts;    // These are a folder, an archive, or loose files.
  bool is_users_own = false;  // It lies in a folder of the user's, and not in an archive.
  fs::path origin;            // This is the path that the user named.
  std::string commit{};       // An upload has one if it was taken from a bare git repository.
  std::string hash{};         // This is from hash_of_upload.
};

// What the user has said of a path that may be one upload or many.
enum class PathHint : std::uint8_t {
  none,
  known_is_one,  // An archive of a known name is an author's, even if it cannot be opened.
  is_one,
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
  void add_one_or_many(const fs::path& path, PathHint hint);

  // Returns only the last attempt of each author.
  std::vector<Upload> uploads() const;

 private:
  bool is_known(const fs::path& entry) const;
  bool is_one_authors(const fs::path& path) const;
  std::size_t other_authors_in(const fs::path& folder, const fs::path& whole) const;
  bool is_among_known_folders(const fs::path& folder) const;
  bool is_named_after_author(const fs::path& folder) const;
  std::optional<Download> download_at(const fs::path& path, bool is_of_one_author);
  bool is_one_upload(const fs::path& real, const fs::path& contents, PathHint hint) const;
  std::vector<fs::path> known_among(std::vector<fs::path> entries, const fs::path& whole) const;
  std::vector<Upload> found_without_false_ids() const;
  void add_entries_of(const fs::path& folder, const std::optional<Download>& download);
  void add_lone_known_project(const fs::path& archive, const fs::path& folder);
  void add_wrapped_folder(const fs::path& archive, const fs::path& folder);
  void add_entry(const fs::path& entry, bool is_users_own);
  void take_latest_commit(Upload& upload);

  fs::path config_folder_;
  fs::path workspace_;
  std::vector<std::string> known_submissions_;
  fs::path origin_;
  int folder_count_ = 0;
  UnpackBudget commits_budget_ = UnpackBudget::for_all();
  std::map<fs::path, std::string> too_large_;  // These entries of archives were not unpacked.
  std::vector<Upload> found_;
};

}  // namespace snakeladder
