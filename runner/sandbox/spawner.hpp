#pragma once

#include <thread>

#include "runner/sandbox/keeper.hpp"
#include "runner/sandbox/syscall_filter.hpp"

namespace snakeladder {

// A thread that does nothing but clone keepers. They inherit its system call filter, which a
// worker could not live under, and their parent-death signal is tied to a thread that TBB will not
// retire. It takes its processors from the thread that makes it.
class Spawner {
 public:
  explicit Spawner(const SyscallFilter& filter);
  Spawner(const Spawner&) = delete;
  Spawner& operator=(const Spawner&) = delete;
  ~Spawner();

  struct Keeper {
    pid_t pid = -1;
    int pidfd = -1;
  };

  // Returns once the keeper has started its bot or has failed to.
  Keeper spawn(KeeperState& state, std::span<std::byte> stack);

 private:
  void serve();

  Gate asked_;
  Gate answered_;
  KeeperState* state_ = nullptr;  // null asks the thread to end
  std::span<std::byte> stack_;
  Keeper keeper_;
  int error_ = 0;
  std::thread thread_;
};

}  // namespace snakeladder
