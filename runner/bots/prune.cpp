#include <sys/stat.h>
#include <unistd.h>

#include "runner/base/console.hpp"
#include "runner/base/files.hpp"
#include "runner/base/hash.hpp"
#include "runner/base/strings.hpp"
#include "runner/bots/bot_store.hpp"

namespace snakeladder {
namespace {

// Counts the bytes that come free when these folders go. A file does when all its links go, apart
// from the one in `shared`.
std::int64_t bytes_only_in(std::span<const fs::path> folders) {
  std::map<ino_t, nlink_t> links_going;
  std::int64_t bytes = 0;
  for (const fs::path& folder : folders) {
    std::error_code absent;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(
             folder, fs::directory_options::skip_permission_denied, absent)) {
      struct stat status {};
      if (lstat(entry.path().c_str(), &status) != 0 || !S_ISREG(status.st_mode)) {
        continue;
      }
      ++links_going[status.st_ino];
      if (links_going[status.st_ino] == std::max<nlink_t>(status.st_nlink - 1, 1)) {
        bytes += status.st_size;
      }
    }
  }
  return bytes;
}

// Returns whether the file is gone. The warning names `to_name`: the file, or the build it is of.
bool remove_or_warn(const fs::path& file, const fs::path& to_name) {
  std::error_code error;
  fs::remove(file, error);
  if (error) {
    say("warning: cannot remove {} ({}); if it holds another user's files, prune as that user or "
        "as root",
        to_name.string(), error.message());
  }
  return !error;
}

// Without the gaps, NAME@prev would come to mean an older version that a config holds on to.
std::vector<std::string> with_gaps(const std::vector<std::string>& history,
                                   const std::set<std::string>& kept) {
  std::vector<std::string> left;
  for (const std::string& version : history) {
    if (kept.contains(version)) {
      left.push_back(version);
    } else if (!left.empty() && left.back() != BotStore::gap) {
      left.emplace_back(BotStore::gap);
    }
  }
  return left;
}

using Histories = std::map<fs::path, std::vector<std::string>>;

[[noreturn]] void give_up_pruning(const fs::path& unreadable) {
  throw_errno(
      fmt::format("nothing is removed, since it is unknown which versions to keep: cannot read {}",
                  unreadable.string()));
}

Histories read_histories(const fs::path& folder) {
  Histories histories;
  for (const fs::path& file : entries_of(folder)) {
    if (file.has_extension()) {
      continue;
    }
    const std::optional<std::string> text = read_if_present(file.c_str());
    if (!text) {
      give_up_pruning(file);
    }
    for (const std::string_view version : split(*text, '\n')) {
      histories[file].emplace_back(version);
    }
  }
  return histories;
}

void rewrite_histories(const Histories& histories, const std::set<std::string>& kept) {
  for (const auto& [file, versions] : histories) {
    const std::vector<std::string> left = with_gaps(versions, kept);
    try {
      if (left != versions) {
        write_file_whole(file, left.empty() ? "" : joined(left, "\n") + '\n');
      }
    } catch (const std::system_error& error) {
      say("warning: {} still lists versions that are gone: {}", file.string(),
          error.code().message());
    }
  }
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
  const Descriptor no_new_holds = wait_for_lock("in-use");
  const Descriptor no_new_versions = wait_for_lock("history");

  const Histories histories = read_histories(root_ / "history");
  std::set<std::string> kept = needed;
  for (const auto& [file, versions] : histories) {
    // What a renamed bot has taken along counts only under its latest name.
    const std::vector<std::string> own = left_behind(file, versions);
    kept.insert(own.end() - std::ptrdiff_t(std::min(keep, own.size())), own.end());
  }
  std::set<std::string> builds;
  for (const std::string& version : kept) {
    // Only its file says which build a variant needs.
    if (const fs::path file = root_ / "variants" / version;
        access(file.c_str(), R_OK) != 0 && errno != ENOENT) {
      give_up_pruning(file);
    }
    builds.insert(variant(version).build);
  }
  std::vector<fs::path> going = entries_of(root_ / "versions");
  std::erase_if(going, [&](const fs::path& folder) { return builds.contains(folder.filename()); });
  std::vector<std::string> from_git = versions_from_git();
  std::erase_if(from_git, [&](const std::string& version) { return !first_seen(version); });

  // The manifests go first, so that a copy which is half removed is not taken for whole. A build
  // that a runner holds, or whose manifest cannot be removed, stays whole. Its versions stay in the
  // histories.
  std::set<std::string> stuck;
  for (const fs::path& folder : going) {
    const bool can_go = !is_held_by_a_runner(folder.filename()) &&
                        (only_count || remove_or_warn(folder / manifest_name, folder));
    if (!can_go) {
      stuck.insert(folder.filename());
      builds.insert(folder.filename());
    }
  }
  std::erase_if(going, [&](const fs::path& folder) { return stuck.contains(folder.filename()); });

  Pruned pruned{.bytes = bytes_only_in(going)};
  // A version may be in several histories, as after a rename.
  std::set<std::string> listed;
  const auto list_once = [&](const std::string& version) {
    if (!listed.contains(version)) {
      listed.insert(version);
      pruned.versions.push_back(version);
    }
  };
  for (const auto& [file, versions] : histories) {
    for (const std::string& version : versions) {
      if (stuck.contains(variant(version).build)) {
        kept.insert(version);
      } else if (version != gap && !kept.contains(version)) {
        list_once(version);
      }
    }
  }
  for (const std::string& version : from_git) {
    if (!builds.contains(variant(version).build)) {
      list_once(version);
    }
  }
  if (only_count) {
    return pruned;
  }

  // The files go before the histories are written, for which a full disk would have no room.
  for (const fs::path& folder : going) {
    remove_tree(folder);
    const bool is_gone = remove_or_warn(folder, folder);
    if (is_gone) {
      const fs::path build_lock = root_ / "locks" / folder.filename();
      remove_or_warn(build_lock, build_lock);
    }
  }
  // What could not be removed has not come free.
  pruned.bytes -= bytes_only_in(going);
  for (const fs::path& file : entries_of(root_ / "variants")) {
    // A runner may be writing a draft of such a file, whose name has a dot.
    const bool is_draft = file.filename().native().find('.') != std::string::npos;
    if (!is_draft && !builds.contains(variant(file.filename()).build)) {
      remove_or_warn(file, file);
    }
  }
  for (const fs::path& file : entries_of(root_ / "shared")) {
    if (std::error_code unknown; fs::hard_link_count(file, unknown) == 1) {
      remove_or_warn(file, file);
    }
  }
  rewrite_histories(histories, kept);
  return pruned;
}

}  // namespace snakeladder
