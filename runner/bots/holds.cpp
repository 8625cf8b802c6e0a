// This part of the store lets runners keep prune() off the builds that they use.
//
// A hold is a lock on one byte of the file locks/held, at a place that the build's hash gives. So
// any number of holds take one descriptor, and all end with the process. prune() has the lock
// `in-use` to itself while it works, and no hold begins during that time.
#include <fcntl.h>
#include <unistd.h>

#include "runner/base/files.hpp"
#include "runner/base/hash.hpp"
#include "runner/bots/bot_store.hpp"

namespace snakeladder {
namespace {

constexpr const char* holds_file = "locks/held";

// Gives the lock as the kernel has left it.
struct flock control_byte_of(const std::string& build, int fd, int command, short type) {
  struct flock byte {
    .l_type = type, .l_whence = SEEK_SET,
    .l_start = static_cast<off_t>(hash_as_number(build) >> 2U), .l_len = 1
  };
  if (fcntl(fd, command, &byte) != 0) {
    throw_errno("cannot lock the stored build " + build);
  }
  return byte;
}

}  // namespace

void BotStore::hold(const std::string& build) const {
  const std::lock_guard lock(mutex_);
  if (held_builds_.contains(build) ||
      faccessat(AT_FDCWD, (root_ / "locks").c_str(), W_OK, AT_EACCESS) != 0) {
    return;
  }
  const Descriptor no_pruning = wait_for_lock("in-use", Sharing::shared);
  if (!holds_) {
    holds_ = Descriptor::open(root_ / holds_file, O_RDONLY | O_CREAT);
  }
  control_byte_of(build, holds_.get(), F_OFD_SETLK, F_RDLCK);
  held_builds_.insert(build);
}

void BotStore::let_go_of_all_but(const std::set<std::string>& builds) const {
  const std::lock_guard lock(mutex_);
  for (const std::string& build : std::exchange(held_builds_, {})) {
    if (builds.contains(build)) {
      held_builds_.insert(build);
    } else {
      control_byte_of(build, holds_.get(), F_OFD_SETLK, F_UNLCK);
    }
  }
}

bool BotStore::is_held_by_a_runner(const std::string& build) const {
  const Descriptor holds = Descriptor::open(root_ / holds_file, O_RDONLY | O_CREAT);
  return control_byte_of(build, holds.get(), F_OFD_GETLK, F_WRLCK).l_type != F_UNLCK;
}

}  // namespace snakeladder
