#pragma once

#include <string>
#include <vector>

namespace snakeladder {

// Says which of the kernel's means the sandbox can use. All are off if bots run with the user's
// rights.
struct Layers {
  // The runner is in pid, network, mount and IPC namespaces, and each bot gets a pid namespace.
  bool namespaces = false;
  // Each bot runs under a user id that nothing else has. Only root can do that.
  bool own_uid = false;
  int landlock_abi = 0;
  bool seccomp = false;
  // The runner has CAP_SYS_PTRACE, which a container often withholds. It matters only with own_uid.
  bool may_trace = false;
  // From Linux 5.14 a user namespace counts its own processes, and not all of the user's.
  bool counts_by_namespace = false;
  // Where the kernel does not confine signals, a bot's keeper allows or refuses each one.
  bool keeper_judges_signals = false;

  bool confined() const { return namespaces || landlock_abi > 0; }
  bool user_namespace() const { return namespaces && !own_uid; }
  // Whether the kernel itself holds each bot to its number of processes.
  bool own_process_count() const { return own_uid || (user_namespace() && counts_by_namespace); }
  bool kernel_confines_signals() const { return namespaces || own_uid || landlock_abi >= 6; }

  // Says why bots cannot be confined here, or gives "" if they can.
  std::string refusal() const;
  // Lists what is weaker here than with every layer.
  std::vector<std::string> losses() const;
  // Names the layers, as in "namespaces own-uid landlock-6 seccomp", or gives "unused".
  std::string summary() const;
};

// Finds the layers and enters the runner's namespaces. Call it once, before any thread starts:
// with namespaces it returns in a new process, while the old one waits and passes on signals and
// the exit status.
Layers enter_sandbox_host();

}  // namespace snakeladder
