#include "runner/match/needed_files.hpp"

#include <sys/stat.h>

namespace snakeladder {

NeededFiles::Roots NeededFiles::look_at_roots() const {
  Roots found;
  for (const fs::path& path : roots) {
    struct stat status {};
    if (stat(path.c_str(), &status) != 0) {
      return {path};
    }
    // The first root is the manifest. A new one may get the old one's inode, but not its time.
    const auto time = &path == roots.data() ? status.st_mtim.tv_sec + status.st_mtim.tv_nsec : 0;
    found.identity = 31 * found.identity + status.st_ino + static_cast<std::uint64_t>(time);
  }
  return found;
}

std::optional<std::string> NeededFiles::damaged_file() const {
  for (const auto& [path, size] : frozen) {
    struct stat status {};
    if (lstat(path.c_str(), &status) != 0 || (size >= 0 && status.st_size != size)) {
      return path;
    }
  }
  return std::nullopt;
}

}  // namespace snakeladder
