#include "runner/sandbox/host_namespaces.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <linux/capability.h>
#include <poll.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/mount.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>

#include "runner/base/interrupts.hpp"
#include "runner/sandbox/user_names.hpp"

namespace snakeladder {
namespace {

bool write_text(const char* path, const std::string& text) {
  const Descriptor fd(open(path, O_WRONLY | O_CLOEXEC));
  return fd && write(fd.get(), text.data(), text.size()) == std::ssize(text);
}

bool unshare_all() {
  constexpr int flags = CLONE_NEWPID | CLONE_NEWNET | CLONE_NEWNS | CLONE_NEWIPC;
  const uid_t uid = geteuid();
  const gid_t gid = getegid();
  if (uid == 0) {
    return unshare(flags) == 0;
  }
  if (unshare(flags | CLONE_NEWUSER) != 0 || !write_text("/proc/self/setgroups", "deny") ||
      !write_text("/proc/self/uid_map", fmt::format("{0} {0} 1", uid)) ||
      !write_text("/proc/self/gid_map", fmt::format("{0} {0} 1", gid))) {
    return false;
  }
  // The new user namespace gives every capability, which would let the runner write to its user's
  // read-only files. So it keeps only those that it needs.
  constexpr unsigned kept = 1U << CAP_SYS_ADMIN | 1U << CAP_SYS_PTRACE | 1U << CAP_KILL;
  __user_cap_header_struct header{_LINUX_CAPABILITY_VERSION_3, 0};
  std::array<__user_cap_data_struct, 2> capabilities{{{kept, kept, 0}, {}}};
  return syscall(SYS_capset, &header, capabilities.data()) == 0;
}

// In this /proc a bot finds only its own processes. With hidepid=ptraceable, a root that may not
// trace its bots would not find them either. It gets hidepid=invisible, which shows all to its
// group.
bool mount_all(const Layers& layers) {
  const char* hiding = layers.own_uid && !layers.may_trace ? "hidepid=invisible,subset=pid"
                                                           : "hidepid=ptraceable,subset=pid";
  constexpr unsigned long plain = MS_NOSUID | MS_NODEV | MS_NOEXEC;
  return mount(nullptr, "/", nullptr, MS_REC | MS_SLAVE, nullptr) == 0 &&
         mount("proc", "/proc", "proc", plain, hiding) == 0 &&
         mount("tmpfs", private_mounts_folder().c_str(), "tmpfs", plain, "mode=0711") == 0;
}

// The outer process stays here. It passes signals to the runner, and exits as the runner does.
[[noreturn]] void relay_signals_to(pid_t inner, const sigset_t& signals) {
  for (bool interrupted = false;;) {
    const int signal = sigwaitinfo(&signals, nullptr);
    int status = 0;
    if (signal == SIGINT || signal == SIGTERM || (signal == SIGHUP && !interrupted)) {
      interrupted = true;
      kill(inner, forwarded_interrupt);
    } else if (signal == SIGTSTP) {
      kill(inner, SIGSTOP);
      kill(getpid(), SIGSTOP);
      kill(inner, SIGCONT);
    } else if (waitpid(inner, &status, WNOHANG) == inner) {
      _exit(WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status));
    }
  }
}

}  // namespace

bool succeeds_in_child(const std::function<bool()>& trial) {
  const pid_t child = fork();
  if (child < 0) {
    throw_errno("cannot start a process");
  }
  if (child == 0) {
    // An exception must not unwind into the parent's code, which would then run twice.
    [&]() noexcept { _exit(trial() ? 0 : 1); }();
  }
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  return status == 0;
}

void run_apart(const std::function<void()>& work) {
  // The child leaves its error here, after a letter: i for bad input, h for a fault of the host.
  const Descriptor message(memfd_create("message", MFD_CLOEXEC));
  const bool done = succeeds_in_child([&] {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    try {
      work();
      return true;
    } catch (const std::exception& error) {
      const bool bad_input = dynamic_cast<const std::invalid_argument*>(&error) != nullptr;
      write_all(message.get(), (bad_input ? "i" : "h") + std::string(error.what()), "a message");
      return false;
    }
  });
  if (done) {
    return;
  }
  const std::string path = fmt::format("/proc/self/fd/{}", message.get());
  const std::string text = read_if_present(path.c_str()).value_or("");
  if (text.starts_with('i')) {
    throw std::invalid_argument(text.substr(1));
  }
  throw std::runtime_error(text.empty() ? "a helping process was killed" : text.substr(1));
}

bool enter_host_namespaces(const Layers& layers) {
  // Ubuntu grants a user namespace and then denies its use, so every step is tried first.
  const bool granted = succeeds_in_child([&] {
    return unshare_all() && succeeds_in_child([&] {
             return mount_all(layers) && (layers.own_uid || unshare(CLONE_NEWUSER) == 0);
           });
  });
  if (!granted) {
    return false;
  }

  sigset_t signals;
  sigemptyset(&signals);
  for (const int signal : {SIGINT, SIGTERM, SIGTSTP, SIGCHLD, forwarded_interrupt}) {
    sigaddset(&signals, signal);
  }
  if (hangup_interrupts()) {
    sigaddset(&signals, SIGHUP);
  }
  sigset_t before;
  pthread_sigmask(SIG_BLOCK, &signals, &before);
  const Descriptor outer(static_cast<int>(syscall(SYS_pidfd_open, getpid(), 0)));
  const pid_t inner = unshare_all() ? fork() : -1;
  if (inner < 0) {
    throw_errno("cannot enter the sandbox's namespaces");
  }
  if (inner > 0) {
    relay_signals_to(inner, signals);
  }

  prctl(PR_SET_PDEATHSIG, SIGKILL);
  // The outer process may have died before that took effect.
  if (pollfd died{outer.get(), POLLIN, 0}; poll(&died, 1, 0) > 0) {
    _exit(interrupted_status);
  }
  // The runner leaves the terminal's session, so that Ctrl-C comes once, through the outer process.
  setsid();
  catch_interrupts();
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
  if (!mount_all(layers)) {
    throw_errno("cannot mount the sandbox's file systems");
  }
  cover_user_lists();
  return true;
}

// The file system is mounted over a folder that the runner has no use for. So no mount point has to
// be made, and nothing is left on the real disk.
fs::path private_mounts_folder() {
  std::error_code ignored;
  const bool has_locks = fs::is_directory(fs::symlink_status("/run/lock", ignored));
  return has_locks ? "/run/lock" : "/dev/pts";
}

}  // namespace snakeladder
