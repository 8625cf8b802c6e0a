#include "runner/config/config_turn.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <thread>

#include "runner/base/interrupts.hpp"
#include "runner/base/progress.hpp"
#include "runner/base/strings.hpp"

namespace snakeladder {
namespace {

// Returns no descriptor if the folder is gone, as it is after an `init` that made it and failed.
Descriptor wait_for_folder(const fs::path& folder) {
  Descriptor lock(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (!lock && errno == ENOENT) {
    return {};
  }
  if (!lock) {
    throw_errno("cannot open " + folder.string());
  }
  const Progress progress("waiting for another add or init");
  while (flock(lock.get(), LOCK_EX | LOCK_NB) != 0) {
    if (errno != EWOULDBLOCK) {
      throw_errno("cannot lock " + folder.string());
    }
    abandon_if_interrupted();
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
  struct stat status {};
  return fstat(lock.get(), &status) == 0 && status.st_nlink > 0 ? std::move(lock) : Descriptor();
}

}  // namespace

ConfigTurn::ConfigTurn(const fs::path& config_file, Folder folder) {
  const fs::path path = fs::weakly_canonical(fs::absolute(config_file)).parent_path();
  while (!lock_) {
    if (folder == Folder::must_exist && !fs::is_directory(path)) {
      refuse("{}: its folder does not exist", config_file.string());
    }
    const bool is_new = fs::create_directories(path);
    lock_ = wait_for_folder(path);
    has_made_folder_ = is_new && lock_ && fs::is_empty(path);
  }
}

}  // namespace snakeladder
