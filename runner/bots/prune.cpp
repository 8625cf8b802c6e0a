#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include "runner/base/files.hpp"
#include "runner/base/hash.hpp"
#include "runner/base/strings.hpp"
#include "runner/bots/bot_store.hpp"

namespace snakeladder {
namespace {

// The bytes that come free when these folders go. `shared` holds one more link to most files.
std::int64_t bytes_only_in(std::span<const fs::path> folders) {
  std::map<ino_t, nlink_t> links_going;
  std::int64_t bytes = 0;
  for (const fs::path& folder : folders) {
    std::error_code absent;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder, absent)) {
      struct stat status {};
      if (lstat(entry.path().c_str(), &status) == 0 && S_ISREG(status.st_mode) &&
          ++links_going[status.st_ino] == std::max<nlink_t>(status.st_nlink - 1, 1)) {
        bytes += status.st_size;
      }
    }
  }
  return bytes;
}

}  // namespace

void BotStore::note_jobs_folder(const fs::path& folder) const {
  const std::string path = fs::absolute(folder);
  make();
  fs::create_directories(root_ / "jobs");
  write_file_whole(root_ / "jobs" / hash_of_text(path).substr(0, 32), path);
}

std::vector<fs::path> BotStore::jobs_folders() const {
  std::vector<fs::path> folders = entries_of(root_ / "jobs");
  for (fs::path& note : folders) {
    note = read_if_present(note.c_str()).value_or("");
  }
  return folders;
}

BotStore::Pruned BotStore::prune(std::size_t keep, const std::set<std::string>& needed,
                                 bool only_count) const {
  if (!fs::exists(root_)) {
    return {};
  }
  make();
  const Descriptor lock = Descriptor::open(root_ / "locks" / "in-use", O_RDWR | O_CREAT);
  if (!only_count && flock(lock.get(), LOCK_EX | LOCK_NB) != 0) {
    throw std::runtime_error(
        fmt::format("{} is in use by a runner; prune it when that has ended", root_.string()));
  }

  std::map<fs::path, std::vector<std::string>> histories;
  std::set<std::string> kept = needed;
  for (const fs::path& file : entries_of(root_ / "history")) {
    if (!file.has_extension()) {
      const std::string text = read_if_present(file.c_str()).value_or("");
      std::vector<std::string>& versions = histories[file];
      for (const std::string_view version : split(text, '\n')) {
        versions.emplace_back(version);
      }
      std::vector<std::string> whole = versions;
      std::erase(whole, gap);
      kept.insert(whole.end() - std::ptrdiff_t(std::min(keep, whole.size())), whole.end());
    }
  }
  std::set<std::string> builds;
  for (const std::string& version : kept) {
    builds.insert(variant(version).build);
  }
  std::vector<fs::path> going = entries_of(root_ / "versions");
  std::erase_if(going, [&](const fs::path& folder) { return builds.contains(folder.filename()); });

  Pruned pruned{.bytes = bytes_only_in(going)};
  for (auto& [file, versions] : histories) {
    // Without the gaps, NAME@prev would come to mean an older version that a config holds on to.
    std::vector<std::string> left;
    for (const std::string& version : versions) {
      if (kept.contains(version)) {
        left.push_back(version);
        continue;
      }
      if (version != gap) {
        pruned.versions.push_back(version);
      }
      if (!left.empty() && left.back() != gap) {
        left.emplace_back(gap);
      }
    }
    if (left != versions && !only_count) {
      write_file_whole(file, left.empty() ? "" : joined(left, "\n") + '\n');
    }
  }
  if (only_count) {
    return pruned;
  }
  for (const fs::path& folder : going) {
    // First, so that a copy which is half removed is not taken for whole.
    fs::remove(folder / manifest_name);
    remove_tree(folder);
    fs::remove(root_ / "locks" / folder.filename());
  }
  for (const fs::path& file : entries_of(root_ / "variants")) {
    if (!builds.contains(variant(file.filename()).build)) {
      fs::remove(file);
    }
  }
  for (const fs::path& file : entries_of(root_ / "shared")) {
    if (fs::hard_link_count(file) == 1) {
      fs::remove(file);
    }
  }
  return pruned;
}

}  // namespace snakeladder
