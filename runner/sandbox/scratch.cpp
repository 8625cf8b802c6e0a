#include "runner/sandbox/scratch.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include <array>
#include <vector>

namespace snakeladder {
namespace {

// An empty file still costs the kernel memory.
constexpr std::int64_t bytes_per_file = 4096;

}  // namespace

std::int64_t bytes_in_folder(const fs::path& folder, std::int64_t enough) {
  std::int64_t bytes = 0;
  for (std::vector<fs::path> waiting{folder}; !waiting.empty() && bytes <= enough;) {
    const fs::path current = std::move(waiting.back());
    waiting.pop_back();
    for (fs::path& entry : entries_of(current)) {
      struct stat status {};
      if (lstat(entry.c_str(), &status) != 0) {
        // What cannot be measured may be of any size.
        bytes += errno == ENOENT ? 0 : enough + 1;
        continue;
      }
      bytes += std::max(bytes_per_file, std::int64_t{status.st_blocks} * 512);
      if (S_ISDIR(status.st_mode)) {
        if ((status.st_mode & S_IRWXU) != S_IRWXU) {
          fchmodat(AT_FDCWD, entry.c_str(), 0700, AT_SYMLINK_NOFOLLOW);
        }
        waiting.push_back(std::move(entry));
      }
    }
  }
  return bytes;
}

void Scratch::prepare(std::int64_t capacity) {
  if (folder_ && capacity == capacity_) {
    return;
  }
  discard();
  capacity_ = capacity;
  if (mkdir(path_.c_str(), 0700) != 0 && errno != EEXIST) {
    throw_errno("cannot make scratch space");
  }
  const std::string options =
      fmt::format("mode=0700,size={},nr_inodes={}", capacity, most_scratch_files);
  if (mounted_ &&
      mount("tmpfs", path_.c_str(), "tmpfs", MS_NOSUID | MS_NODEV, options.c_str()) != 0) {
    throw_errno("cannot mount scratch space");
  }
  folder_ = Descriptor::open(path_, O_RDONLY | O_DIRECTORY);
  // The folder's time is set to 0. Bots cannot set times, so it then shows if an entry comes or
  // goes.
  const std::array<timespec, 2> epoch{};
  futimens(folder_.get(), epoch.data());
}

bool Scratch::touched() const {
  struct stat status {};
  return fstat(folder_.get(), &status) != 0 || status.st_mtim.tv_sec != 0;
}

void Scratch::discard_if_touched() noexcept {
  if (touched()) {
    discard();
  }
}

void Scratch::discard() noexcept {
  if (!folder_) {
    return;
  }
  folder_.close();
  if (mounted_) {
    umount2(path_.c_str(), MNT_DETACH);
  } else {
    remove_tree(path_);
  }
}

bool Scratch::disk_is_full() const {
  // A file system refuses writes a little before its last block has gone.
  constexpr std::int64_t last_bytes = 4 << 20;
  struct statvfs disk {};
  return !mounted_ && statvfs(path_.parent_path().c_str(), &disk) == 0 &&
         static_cast<std::int64_t>(disk.f_bavail * disk.f_frsize) <
             std::min(last_bytes, capacity_ - bytes_used());
}

std::int64_t Scratch::files_used() const {
  struct statvfs usage {};
  return mounted_ && fstatvfs(folder_.get(), &usage) == 0
             ? static_cast<std::int64_t>(usage.f_files - usage.f_ffree)
             : 0;
}

std::int64_t Scratch::bytes_used() const {
  if (!mounted_) {
    return touched() ? bytes_in_folder(path_, capacity_) : 0;
  }
  struct statvfs usage {};
  fstatvfs(folder_.get(), &usage);
  return static_cast<std::int64_t>((usage.f_blocks - usage.f_bfree) * usage.f_frsize);
}

}  // namespace snakeladder
