#include "runner/match/needed_files.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

namespace snakeladder {

std::optional<std::string> NeededFiles::missing_root() const {
  for (const fs::path& path : roots) {
    if (faccessat(AT_FDCWD, path.c_str(), F_OK, AT_EACCESS) != 0) {
      return path;
    }
  }
  return std::nullopt;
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
