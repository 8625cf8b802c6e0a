#include "runner/process/layers.hpp"

#include <unistd.h>

#include "runner/process/host_namespaces.hpp"
#include "runner/process/keeper.hpp"
#include "runner/process/landlock.hpp"
#include "runner/process/syscall_filter.hpp"

namespace snakeladder {

std::string Layers::refusal() const {
  if (!namespaces && landlock_abi == 0) {
    return "this kernel gives neither namespaces nor Landlock, so files cannot be confined";
  }
  if (!namespaces && !seccomp) {
    return "this kernel gives neither namespaces nor seccomp, so the network cannot be confined";
  }
  return {};
}

std::vector<std::string> Layers::losses() const {
  std::vector<std::string> lost;
  if (!namespaces) {
    lost.emplace_back(
        "no namespaces: a bot can tell which process ids exist, scratch space is on disk and "
        "capped only by watching it, and a SIGKILL leaves it there until the next run");
    if (!own_uid) {
      lost.back() += "; a bot's processes are capped only by watching them";
    }
  }
  if (landlock_abi == 0) {
    lost.emplace_back(
        "no Landlock: a private root folder is the only guard on files, and bots start slower");
  }
  if (!seccomp) {
    lost.emplace_back(
        "no seccomp: bots reach all of the kernel's system calls, and can hold shared memory "
        "that is not counted");
  }
  return lost;
}

Layers enter_sandbox_host() {
  Layers layers;
  layers.landlock_abi = landlock_abi();
  layers.seccomp = succeeds_in_child(can_filter_syscalls);
  layers.own_uid = geteuid() == 0 && succeeds_in_child(can_take_own_uid);
  layers.namespaces = enter_host_namespaces(!layers.own_uid);
  return layers;
}

}  // namespace snakeladder
