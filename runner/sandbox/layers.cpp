#include "runner/sandbox/layers.hpp"

#include <linux/capability.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "runner/base/strings.hpp"
#include "runner/sandbox/census.hpp"
#include "runner/sandbox/host_namespaces.hpp"
#include "runner/sandbox/host_shortage.hpp"
#include "runner/sandbox/keeper.hpp"
#include "runner/sandbox/landlock.hpp"
#include "runner/sandbox/syscall_filter.hpp"

namespace snakeladder {
namespace {

bool kernel_is_at_least(std::pair<long, long> version) {
  utsname system{};
  uname(&system);
  char* rest = nullptr;
  const long major = std::strtol(system.release, &rest, 10);
  return std::pair(major, *rest == '.' ? std::strtol(rest + 1, nullptr, 10) : 0) >= version;
}

}  // namespace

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
    if (!kernel_confines_signals() && !keeper_judges_signals) {
      lost.back() += "; a bot can signal only its first process, so it cannot end a child";
    }
  }
  if (!own_process_count()) {
    lost.push_back(fmt::format("{}: a bot's processes are capped only by watching them",
                               namespaces ? "Linux before 5.14" : "no namespaces"));
  }
  if (landlock_abi == 1) {
    lost.emplace_back(
        "Landlock ABI 1: a bot or a build cannot move a file from one folder to another, which "
        "Cargo needs");
  }
  if (!kernel_lists_children()) {
    lost.emplace_back(
        "no CONFIG_PROC_CHILDREN: a bot's processes are found by a search of /proc, which is slow");
  }
  if (landlock_abi == 0) {
    lost.emplace_back(
        "no Landlock, or only its ABI 1: a private root folder is the only guard on files, and "
        "bots start slower");
  }
  if (!seccomp) {
    lost.emplace_back(
        "no seccomp: bots reach all of the kernel's system calls, and can hold shared memory "
        "that is not counted");
  }
  return lost;
}

std::string Layers::summary() const {
  std::vector<std::string> names{namespaces ? "namespaces" : "", own_uid ? "own-uid" : "",
                                 landlock_abi > 0 ? fmt::format("landlock-{}", landlock_abi) : "",
                                 seccomp ? "seccomp" : ""};
  std::erase(names, "");
  return names.empty() ? "unused" : joined(names, " ");
}

Layers enter_sandbox_host() {
  watch_for_shortages();
  Layers layers;
  layers.landlock_abi = landlock_abi();
  layers.seccomp = succeeds_in_child(can_filter_syscalls);
  layers.own_uid = geteuid() == 0 && succeeds_in_child(can_take_own_uid);
  layers.may_trace = has_capability(CAP_SYS_PTRACE);
  layers.counts_by_namespace = kernel_is_at_least({5, 14});
  layers.namespaces = enter_host_namespaces(layers);
  // Landlock's ABI 1 denies every move between folders, even a bot's own. A private root does
  // better.
  if (layers.namespaces && layers.landlock_abi == 1) {
    layers.landlock_abi = 0;
  }
  layers.keeper_judges_signals =
      !layers.kernel_confines_signals() && succeeds_in_child(can_judge_syscalls);
  return layers;
}

}  // namespace snakeladder
