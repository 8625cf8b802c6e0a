#include "runner/sandbox/spawner.hpp"

#include <sched.h>

#include <csignal>

namespace snakeladder {

Spawner::Spawner(const SyscallFilter& filter) {
  std::exception_ptr failure;
  thread_ = std::thread([&] {
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, nullptr);
    try {
      if (!filter.empty()) {
        load_filter(filter);
      }
    } catch (const std::exception&) {
      failure = std::current_exception();
      answered_.open();
      return;
    }
    answered_.open();
    serve();
  });
  answered_.wait();
  if (failure) {
    thread_.join();
    std::rethrow_exception(failure);
  }
}

Spawner::~Spawner() {
  state_ = nullptr;
  asked_.open();
  thread_.join();
}

Spawner::Keeper Spawner::spawn(KeeperState& state, std::span<std::byte> stack) {
  state_ = &state;
  stack_ = stack;
  state.report.started.close();
  answered_.close();
  asked_.open();
  state.report.started.wait();
  answered_.wait();
  if (keeper_.pid < 0) {
    errno = error_;
    throw_errno("cannot start a process");
  }
  return keeper_;
}

void Spawner::serve() {
  for (asked_.wait(); state_ != nullptr; asked_.wait()) {
    asked_.close();
    KeeperState& state = *state_;
    // The kernel opens `started` if the keeper exits before it can.
    int flags = CLONE_VM | CLONE_FILES | CLONE_PIDFD | CLONE_CHILD_CLEARTID | SIGCHLD;
    flags |= state.orders.pid_namespace ? CLONE_NEWPID : 0;
    flags |= state.orders.mount_steps.empty() ? 0 : CLONE_NEWNS;
    keeper_.pid = clone(keeper_main, stack_.data() + stack_.size(), flags, &state, &keeper_.pidfd,
                        nullptr, state.report.started.word());
    if (keeper_.pid < 0) {
      error_ = errno;
      state.report.started.open();
    }
    answered_.open();
  }
}

}  // namespace snakeladder
