#include "runner/base/files.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <fstream>
#include <random>

namespace snakeladder {
namespace {

void replace_with(const fs::path& path, std::string_view text, fs::perms mode, bool keep_mode) {
  const fs::path draft = fmt::format("{}.{:08x}.new", path.string(), std::random_device()());
  try {
    const unsigned most = static_cast<unsigned>(mode) & 0666U;
    write_all(Descriptor::open(draft, O_WRONLY | O_CREAT | O_EXCL, most).get(), text, path);
    if (keep_mode) {
      copy_mode_and_owner(path, draft);
    }
    fs::rename(draft, path);
  } catch (const std::exception&) {
    unlink(draft.c_str());
    throw;
  }
}

// Returns no descriptor unless the folder is this user's, nobody else holds it, and it is still
// there.
Descriptor lock_folder(const fs::path& path) {
  Descriptor fd(open(path.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
  struct stat status {};
  const bool ours = fd && flock(fd.get(), LOCK_EX | LOCK_NB) == 0 &&
                    fstat(fd.get(), &status) == 0 && status.st_uid == geteuid() &&
                    status.st_nlink > 0;
  return ours ? std::move(fd) : Descriptor();
}

}  // namespace

std::vector<fs::path> entries_of(const fs::path& folder) {
  std::vector<fs::path> entries;
  std::error_code error;
  for (fs::directory_iterator at(folder, error), end; !error && at != end; at.increment(error)) {
    entries.push_back(at->path());
  }
  return entries;
}

// Folders are lifted to the top one by one, so no path grows long and nothing recurses.
void remove_tree(const fs::path& folder) noexcept {
  std::vector<fs::path> waiting{folder};
  std::size_t lifted = 0;
  while (!waiting.empty()) {
    const fs::path current = std::move(waiting.back());
    waiting.pop_back();
    chmod(current.c_str(), 0700);
    for (const fs::path& entry : entries_of(current)) {
      const bool is_removed = unlink(entry.c_str()) == 0;
      if (is_removed || errno != EISDIR) {
        continue;
      }
      chmod(entry.c_str(), 0700);
      const fs::path top = folder / fmt::format(".lifted-{}-{}", getpid(), lifted);
      ++lifted;
      const bool is_lifted = rename(entry.c_str(), top.c_str()) == 0;
      waiting.push_back(is_lifted ? top : entry);
    }
    rmdir(current.c_str());
  }
  rmdir(folder.c_str());
}

TemporaryFolder::TemporaryFolder(const fs::path& parent, const std::string& prefix) {
  const std::string pattern = prefix + "XXXXXX";
  for (const fs::path& entry : entries_of(parent)) {
    const std::string name = entry.filename();
    if (name.starts_with(prefix) && name.size() == pattern.size()) {
      if (const Descriptor abandoned = lock_folder(entry)) {
        remove_tree(entry);
      }
    }
  }
  // Another process may sweep a new folder before it is locked. Where folders cannot be locked,
  // as on NFS, nothing is swept either.
  for (int tries = 0; tries < 3 && !lock_; ++tries) {
    if (tries > 0) {
      rmdir(path_.c_str());
    }
    std::string name = parent / pattern;
    if (mkdtemp(name.data()) == nullptr) {
      throw_errno("cannot make a folder in " + parent.string());
    }
    path_ = fs::canonical(parent) / fs::path(name).filename();
    lock_ = lock_folder(path_);
  }
}

std::string start_of(const fs::path& file, std::size_t bytes) {
  std::string start(bytes, '\0');
  start.resize(std::ifstream(file).read(start.data(), std::ssize(start)).gcount());
  return start;
}

void write_file_whole(const fs::path& path, std::string_view text, fs::perms mode) {
  replace_with(path, text, mode, false);
}

void write_output(const fs::path& path, std::string_view text) {
  const fs::file_status status = fs::status(path);
  // A link may lead nowhere yet, or to a file that another process has open, as /dev/stdout does.
  if (fs::is_symlink(path) || (fs::exists(status) && !fs::is_regular_file(status))) {
    write_all(Descriptor::open(path, O_WRONLY | O_CREAT | O_TRUNC | O_NOCTTY).get(), text, path);
  } else {
    replace_with(path, text, status.permissions(), fs::exists(status));
  }
}

fs::perms mode_for_readers_of(const fs::path& file) {
  std::error_code none;
  const fs::file_status status = fs::status(file, none);
  const auto readers = static_cast<unsigned>(status.permissions()) & 0444U;
  return fs::is_regular_file(status) ? static_cast<fs::perms>(readers | readers >> 1U | 0600U)
                                     : fs::perms::all;
}

void rename_durably(const fs::path& from, const fs::path& to) {
  fs::rename(from, to);
  fsync(Descriptor(open(to.parent_path().c_str(), O_RDONLY | O_CLOEXEC)).get());
}

void copy_mode_and_owner(const fs::path& from, const fs::path& to) {
  struct stat old {};
  if (stat(from.c_str(), &old) != 0) {
    return;
  }
  // If the group cannot be kept, its rights must not pass to another.
  const bool same_group = chown(to.c_str(), old.st_uid, old.st_gid) == 0 ||
                          chown(to.c_str(), static_cast<uid_t>(-1), old.st_gid) == 0;
  const mode_t for_group = same_group ? old.st_mode & 0070U : (old.st_mode & 0007U) << 3U;
  chmod(to.c_str(), (old.st_mode & 0707U) | for_group);
}

}  // namespace snakeladder
