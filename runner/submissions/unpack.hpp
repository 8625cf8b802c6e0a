#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "runner/base/descriptor.hpp"

namespace snakeladder {

// Why a submission cannot be entered as it is.
struct NotUnderstood : std::invalid_argument {
  using std::invalid_argument::invalid_argument;
};

// Counts what unpacking writes, against its limits.
struct UnpackBudget {
  static UnpackBudget for_submission() { return {512, 20'000}; }
  // This applies to an archive of many, and again to all the submissions of one call together.
  static UnpackBudget for_all() { return {16'384, 500'000}; }
  // This limits the time that it takes to get past the files of an archive that are passed over.
  static UnpackBudget for_passing_over() { return {65'536, 2'000'000}; }

  // Throws NotUnderstood.
  void spend(std::int64_t more_bytes, std::int64_t more_files);

  std::int64_t most_mebibytes;
  std::int64_t most_files;  // Folders count too.
  std::int64_t bytes = 0;
  std::int64_t files = 0;
};

// Goes by the ending of the name.
bool is_archive(const fs::path& file);
// Removes an ending such as .tar.gz or .py.
std::string without_ending(std::string_view name);
// Clutter is what archivers, editors and version control leave about.
bool is_clutter(const fs::path& entry);

// A file or a folder in an archive.
struct ArchivedFile {
  fs::path path;
  std::int64_t size;
  bool is_folder;
};
// Says how many bytes to write from the start of a file. Without an answer, the file or folder is
// passed over: it is neither made nor counted in the budget.
using BytesToKeep = std::function<std::optional<std::int64_t>(const ArchivedFile&)>;

// Writes nothing but plain files and folders, inside `folder`, and returns the links and devices
// that it has left out. Throws NotUnderstood for a fault of the archive.
std::vector<std::string> unpack_archive(const fs::path& archive, const fs::path& folder,
                                        UnpackBudget& budget,
                                        const BytesToKeep& bytes_to_keep = {});
void warn_of_links(const fs::path& upload, const std::vector<std::string>& links);

struct NotCopied {
  std::vector<std::string> present;  // The copy had files of these names already.
  std::vector<std::string> links;    // Devices count as links.
};
// A file, or a folder with all in it, becomes `copy`. Throws NotUnderstood for a fault of the
// source.
NotCopied copy_plain(const fs::path& source, const fs::path& copy, UnpackBudget& budget);

// Throws NotUnderstood if a copy of what is in the folder would pass the limits of one upload.
void require_within_upload_limits(const fs::path& folder);

}  // namespace snakeladder
