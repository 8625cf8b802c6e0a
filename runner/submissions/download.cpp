#include "runner/submissions/download.hpp"

#include <algorithm>

#include "runner/base/files.hpp"
#include "runner/submissions/recipe.hpp"
#include "runner/submissions/upload_name.hpp"

namespace snakeladder {

Download::Download(fs::path archive, fs::path folder)
    : archive_(std::move(archive)), folder_(std::move(folder)), contents_(folder_) {
  std::int64_t room = std::int64_t{64} << 20U;
  UnpackBudget budget = UnpackBudget::for_all();
  unpack_archive(archive_, folder_, budget, [&](const fs::path& file, std::int64_t size) {
    sizes_[file] = std::max(sizes_[file], size);
    const std::int64_t kept = is_source(file) ? std::min({size, room, Project::most_text}) : 0;
    room -= kept;
    return kept;
  });
  // An archive may be of a folder, or of what is in it.
  std::vector<fs::path> entries = entries_of(folder_);
  std::erase_if(entries, is_clutter);
  if (entries.size() == 1 && fs::is_directory(entries[0]) &&
      !parse_upload_name(entries[0].filename(), false).is_from_site) {
    contents_ = entries[0];
  }
}

// The result is ".." in contents() for clutter that lies beside the wrapping folder.
fs::path Download::entry_that_holds(const fs::path& file) const {
  return contents_ / *(folder_ / file).lexically_relative(contents_).begin();
}

std::map<fs::path, std::string> Download::unpack_uploads() const {
  std::map<fs::path, UnpackBudget> budgets;
  std::map<fs::path, std::string> too_large;
  for (const auto& [file, size] : sizes_) {
    const fs::path entry = entry_that_holds(file);
    try {
      budgets.try_emplace(entry, UnpackBudget::for_submission()).first->second.spend(size, 1);
    } catch (const NotUnderstood& why) {
      too_large.try_emplace(entry, why.what());
    }
  }
  UnpackBudget budget = UnpackBudget::for_all();
  const auto bytes_to_keep = [&](const fs::path& file, std::int64_t size) {
    return too_large.contains(entry_that_holds(file)) ? 0 : size;
  };
  warn_of_links(archive_, unpack_archive(archive_, folder_, budget, bytes_to_keep));
  return too_large;
}

}  // namespace snakeladder
