#pragma once

#include <cstdint>
#include <functional>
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

// Says how many bytes to write from the start of a file with this path and size.
using BytesToKeep = std::function<std::int64_t(const fs::path&, std::int64_t)>;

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

}  // namespace snakeladder
