#include "runner/submissions/download.hpp"

#include <algorithm>
#include <fstream>
#include <unordered_set>

#include "runner/base/files.hpp"
#include "runner/base/strings.hpp"
#include "runner/submissions/recipe.hpp"
#include "runner/submissions/upload_name.hpp"

namespace snakeladder {
namespace {

// What a file or folder of an archive would unpack to, if it were an upload.
struct UploadTally {
  void count(std::int64_t bytes) {
    try {
      if (excess.empty()) {
        budget.spend(bytes, 1);
      }
    } catch (const NotUnderstood& why) {
      excess = why.what();
    }
  }

  bool is_folder = false;
  UnpackBudget budget = UnpackBudget::for_submission();
  std::string excess;  // This names the limit that it passes, if any.
};

// Counts an archive's files without writing any. Until the last is seen, it is open whether the
// uploads lie at the first level or in a wrapping folder, so both levels are counted.
struct ArchiveCensus {
  void count(const ArchivedFile& file) {
    fs::path path;
    std::vector<UploadTally*> holders{&whole};
    for (const fs::path& part : file.path) {
      path /= part;
      const bool is_folder = file.is_folder || path != file.path;
      if (holders.size() <= 2) {
        holders.push_back(&(holders.size() == 1 ? first_level : second_level)[path]);
        holders.back()->is_folder = is_folder;
      }
      if (!is_folder || folders.insert(fs::hash_value(path)).second) {
        all.spend(0, 1);
        for (UploadTally* holder : holders) {
          holder->count(is_folder ? 0 : file.size);
        }
      }
    }
  }

  // Gives an empty path if the archive is not of a folder, but of what is in one.
  fs::path wrapping_folder() const {
    const auto is_listed = [](const auto& entry) { return !is_clutter(entry.first); };
    if (std::ranges::count_if(first_level, is_listed) != 1) {
      return {};
    }
    const auto only = std::ranges::find_if(first_level, is_listed);
    return only->second.is_folder && !parse_upload_name(only->first, false).is_from_site
               ? only->first
               : fs::path();
  }

  // Gives what lies in the wrapping folder, and beside it.
  std::map<fs::path, UploadTally> take_entries(const fs::path& wrapper) {
    std::erase_if(second_level,
                  [&](const auto& entry) { return entry.first.parent_path() != wrapper; });
    first_level.erase(wrapper);
    first_level.merge(second_level);
    return std::move(first_level);
  }

  UploadTally whole;
  std::map<fs::path, UploadTally> first_level;
  std::map<fs::path, UploadTally> second_level;
  std::unordered_set<std::size_t> folders;  // These are hashes, since a path may be long.
  UnpackBudget all = UnpackBudget::for_passing_over();
};

}  // namespace

Download::Download(fs::path archive, fs::path folder, bool is_one_authors)
    : archive_(std::move(archive)), folder_(std::move(folder)), contents_(folder_) {
  ArchiveCensus census;
  UnpackBudget links = UnpackBudget::for_all();
  unpack_archive(archive_, folder_, links, [&](const ArchivedFile& file) {
    census.count(file);
    if (is_one_authors && !census.whole.excess.empty()) {
      throw OversizedUpload(census.whole.excess);
    }
    return std::optional<std::int64_t>();
  });
  const fs::path wrapper = census.wrapping_folder();
  if (!wrapper.empty()) {
    contents_ /= wrapper;
  }
  const std::map<fs::path, UploadTally> entries = census.take_entries(wrapper);
  const std::int64_t most_files = UnpackBudget::for_submission().most_files;
  if (std::ssize(entries) > most_files) {
    throw OversizedUpload(
        fmt::format("it has over {} files at its top level", with_commas(most_files)));
  }
  UnpackBudget together = UnpackBudget::for_all();
  for (const auto& [entry, tally] : entries) {
    if (tally.excess.empty()) {
      together.spend(tally.budget.bytes, tally.budget.files);
    } else {
      too_large_[folder_ / entry] = tally.excess;
    }
  }
  unpack_outline(census.all.files > most_files);
  // An entry that was passed over is there all the same, but empty.
  for (const auto& [entry, tally] : entries) {
    std::error_code error;
    fs::create_directories(tally.is_folder ? folder_ / entry : contents_, error);
    if (error || (!tally.is_folder && !std::ofstream(folder_ / entry, std::ios::app))) {
      throw NotUnderstood(
          fmt::format("it has a path that cannot be made: {:.100}", entry.string()));
    }
  }
}

// Clutter beside the wrapping folder is an entry too.
fs::path Download::entry_that_holds(const fs::path& file) const {
  const fs::path first = folder_ / *file.begin();
  return first == contents_ && file.has_parent_path() ? first / *std::next(file.begin()) : first;
}

void Download::unpack_outline(bool is_top_level_only) const {
  std::int64_t room = std::int64_t{64} << 20U;
  UnpackBudget budget = UnpackBudget::for_all();
  const auto bytes_to_keep = [&](const ArchivedFile& file) -> std::optional<std::int64_t> {
    const fs::path entry = entry_that_holds(file.path);
    if (too_large_.contains(entry) || (is_top_level_only && entry != folder_ / file.path)) {
      return std::nullopt;
    }
    const std::int64_t kept =
        is_source(file.path) ? std::min({file.size, room, Project::most_text}) : 0;
    room -= kept;
    return kept;
  };
  unpack_archive(archive_, folder_, budget, bytes_to_keep);
}

std::map<fs::path, std::string> Download::unpack_uploads() const {
  UnpackBudget budget = UnpackBudget::for_all();
  const auto bytes_to_keep = [&](const ArchivedFile& file) {
    return too_large_.contains(entry_that_holds(file.path)) ? std::nullopt
                                                            : std::optional(file.size);
  };
  warn_of_links(archive_, unpack_archive(archive_, folder_, budget, bytes_to_keep));
  return too_large_;
}

}  // namespace snakeladder
