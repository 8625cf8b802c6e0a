// A keeper is the parent of one bot: process 1 of the bot's pid namespace, or a subreaper where
// there is none. It starts the bot, reaps its orphans, and ends all of it when the bot exits or
// the keeper gets SIGTERM. So the bot is not process 1, to which signals behave oddly, and all of
// its processor time is counted. A keeper shares the runner's memory and descriptors, which makes
// it as cheap as a thread.
//
// A keeper does this, in order:
//
// 1. It takes the steps that make a private root, if there are any.
// 2. It clones the bot, which borrows the keeper's stack while it drops its rights and execs.
// 3. It opens the gate `started`.
// 4. It waits for the bot's exit or for SIGTERM. Meanwhile it judges the bot's signals, if it must.
// 5. It kills and reaps all that is left, and writes the report.
//
// Everything here runs in the runner's memory but outside its threads: no C library, no
// allocation, no exceptions.
#include "runner/sandbox/keeper.hpp"

#include <fcntl.h>
#include <linux/capability.h>
#include <linux/landlock.h>
#include <linux/seccomp.h>
#include <linux/securebits.h>
#include <poll.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <sys/mount.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include <csignal>

#include "runner/sandbox/syscall_filter.hpp"

namespace snakeladder {
namespace {

constexpr long sigset_size = 8;
constexpr long unshare_first = 2;  // for close_range

constexpr std::uint64_t signal_bit(int signal) { return std::uint64_t{1} << (signal - 1); }

[[noreturn]] void leave(int status) {
  for (;;) {
    raw_syscall(SYS_exit, status);
  }
}

long require(long result, const char* step, KeeperReport& report) {
  if (result < 0) {
    report.failed_step = step;
    report.error = static_cast<int>(-result);
    leave(1);
  }
  return result;
}

long keep_only(unsigned capabilities) {
  __user_cap_header_struct header{_LINUX_CAPABILITY_VERSION_3, 0};
  std::array<__user_cap_data_struct, 2> sets{{{capabilities, capabilities, capabilities}, {}}};
  return raw_syscall(SYS_capset, &header, sets.data());
}

// The new user owns nothing, not even the way to an interpreter under root's home. So it keeps
// the right to pass over file modes, and the sandbox alone decides what it may open.
long take_uid(uid_t uid) {
  constexpr long secure = SECBIT_NO_SETUID_FIXUP | SECBIT_NOROOT;
  long result = raw_syscall(SYS_prctl, PR_SET_SECUREBITS, secure);
  result = result < 0 ? result : raw_syscall(SYS_setgroups, 0, nullptr);
  result = result < 0 ? result : raw_syscall(SYS_setresgid, uid, uid, uid);
  result = result < 0 ? result : raw_syscall(SYS_setresuid, uid, uid, uid);
  result = result < 0 ? result : keep_only(1U << CAP_DAC_OVERRIDE);
  return result < 0
             ? result
             : raw_syscall(SYS_prctl, PR_CAP_AMBIENT, PR_CAP_AMBIENT_RAISE, CAP_DAC_OVERRIDE);
}

long take_step(const MountStep& step) {
  const char* target = step.target.c_str();
  const char* source = step.source.c_str();
  switch (step.kind) {
    case MountStep::Kind::new_root:
      raw_syscall(SYS_mount, nullptr, "/", nullptr, MS_REC | MS_PRIVATE, nullptr);
      return raw_syscall(SYS_mount, "tmpfs", target, "tmpfs", 0, "mode=0755");
    // These fail where an earlier mount shows the name already. A real lack fails the next bind.
    case MountStep::Kind::folder: raw_syscall(SYS_mkdirat, AT_FDCWD, target, 0755); return 0;
    case MountStep::Kind::file:
      raw_syscall(SYS_mknodat, AT_FDCWD, target, S_IFREG | 0644);
      return 0;
    case MountStep::Kind::link: raw_syscall(SYS_symlinkat, source, AT_FDCWD, target); return 0;
    case MountStep::Kind::bind:
      return raw_syscall(SYS_mount, source, target, nullptr, MS_BIND | MS_REC, nullptr);
    case MountStep::Kind::read_only: {
      // From Linux 5.12 on, the mounts below the target can be made read-only too. The root's step
      // has no source and skips that, since the writable folders are mounted below it.
      const std::array<std::uint64_t, 4> set_read_only{1, 0, 0, 0};
      if (*source != '\0') {
        raw_syscall(SYS_mount_setattr, AT_FDCWD, target, AT_RECURSIVE, &set_read_only,
                    sizeof set_read_only);
      }
      return raw_syscall(SYS_mount, nullptr, target, nullptr,
                         MS_REMOUNT | MS_BIND | MS_RDONLY | step.flags, nullptr);
    }
    case MountStep::Kind::enter: break;
  }
  long result = raw_syscall(SYS_chdir, target);
  result = result < 0 ? result : raw_syscall(SYS_pivot_root, ".", ".");
  return result < 0 ? result : raw_syscall(SYS_umount2, ".", MNT_DETACH);
}

// Without namespaces /proc is closed, as it shows other processes. But the C library reads this
// file to find the first thread's stack, and Mono will not start without that. A rule can name only
// a process that exists, so the bot's children do not get their own.
void allow_own_memory_map(int ruleset) {
  const long map = raw_syscall(SYS_openat, AT_FDCWD, "/proc/self/maps", O_PATH | O_CLOEXEC);
  const landlock_path_beneath_attr rule{LANDLOCK_ACCESS_FS_READ_FILE, static_cast<int>(map)};
  raw_syscall(SYS_landlock_add_rule, ruleset, LANDLOCK_RULE_PATH_BENEATH, &rule, 0);
}

void confine(const KeeperOrders& orders, KeeperReport& report) {
  require(raw_syscall(SYS_prctl, PR_SET_NO_NEW_PRIVS, 1), "give up privileges", report);
  require(orders.own_uid != 0 ? take_uid(orders.own_uid) : keep_only(0), "change user", report);
  if (orders.ruleset >= 0) {
    if (!orders.pid_namespace) {
      allow_own_memory_map(orders.ruleset);
    }
    require(raw_syscall(SYS_landlock_restrict_self, orders.ruleset, 0), "apply Landlock", report);
  }
}

void load_group_filter(const KeeperOrders& orders, KeeperReport& report) {
  const auto pid = static_cast<std::uint32_t>(raw_syscall(SYS_getpid));
  for (sock_filter& instruction : orders.group_filter) {
    instruction.k = instruction.k == own_pid_placeholder ? pid : instruction.k;
  }
  const sock_fprog program{static_cast<unsigned short>(orders.group_filter.size()),
                           orders.group_filter.data()};
  const long flags = orders.judges_signals ? SECCOMP_FILTER_FLAG_NEW_LISTENER : 0;
  // The spawner's own filter has set no_new_privs, which this needs.
  const long listener = require(raw_syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, flags, &program),
                                "filter calls", report);
  report.listener = orders.judges_signals ? static_cast<int>(listener) : -1;
}

// Whether the bot starts with its keeper's table of descriptors, and not with a copy.
bool starts_with_shared_descriptors(const KeeperOrders& orders) {
  return orders.descriptors_to_copy > 0 || orders.judges_signals;
}

void take_own_descriptors(const KeeperOrders& orders, KeeperReport& report) {
  const unsigned first_unwanted = orders.descriptors_to_copy > 0 ? orders.descriptors_to_copy : ~0U;
  require(raw_syscall(SYS_close_range, first_unwanted, ~0U, unshare_first),
          "take descriptors of its own", report);
}

[[noreturn, gnu::noinline]] void become_bot(const KeeperOrders& orders, KeeperReport& report) {
  // A process group reaches across pid namespaces, so `kill 0` must find only the bot.
  require(raw_syscall(SYS_setpgid, 0, 0), "make a process group", report);
  // This comes while the descriptors are shared, so that the keeper gets the filter's listener.
  if (!orders.group_filter.empty()) {
    load_group_filter(orders, report);
  }
  // Until this, its descriptors may be the runner's, and it must not touch them.
  if (starts_with_shared_descriptors(orders)) {
    take_own_descriptors(orders, report);
  }
  for (int stream = 0; stream < 3; ++stream) {
    require(raw_syscall(SYS_dup3, orders.standard_streams[stream], stream, 0), "connect pipes",
            report);
  }
  require(raw_syscall(SYS_chdir, orders.working_folder), "enter the working folder", report);
  if (orders.confined) {
    confine(orders, report);
  }
  if (raw_syscall(SYS_close_range, 3, ~0U, 0) < 0) {
    std::array<rlim_t, 2> open_files{};
    raw_syscall(SYS_prlimit64, 0, RLIMIT_NOFILE, nullptr, &open_files);
    for (rlim_t fd = 3; fd < open_files[0]; ++fd) {
      raw_syscall(SYS_close, fd);
    }
  }
  for (const ResourceLimit& limit : orders.limits) {
    const std::array<rlim_t, 2> soft_and_hard{limit.soft, limit.hard};
    raw_syscall(SYS_prlimit64, 0, limit.resource, &soft_and_hard, nullptr);
  }
  if (orders.confined) {
    raw_syscall(SYS_umask, 022);
  }
  raw_syscall(SYS_prctl, PR_SET_PDEATHSIG, SIGKILL);

  // Ignored and blocked signals would outlast exec.
  const std::array<long, 4> default_action{};
  for (int signal = 1; signal <= SIGSYS; ++signal) {
    raw_syscall(SYS_rt_sigaction, signal, &default_action, nullptr, sigset_size);
  }
  const std::uint64_t none = 0;
  raw_syscall(SYS_rt_sigprocmask, SIG_SETMASK, &none, nullptr, sigset_size);
  require(raw_syscall(SYS_execve, orders.program, orders.arguments, orders.environment),
          exec_step.data(), report);
  leave(1);
}

// Returns once the bot runs its program or has failed to. Until then it borrows this stack.
[[gnu::noinline]] long start_bot(const KeeperOrders& orders, KeeperReport& report) {
  const long flags = CLONE_VM | CLONE_VFORK | SIGCHLD |
                     (orders.user_namespace ? CLONE_NEWUSER : 0) |
                     (starts_with_shared_descriptors(orders) ? CLONE_FILES : 0);
  const long bot = raw_syscall(SYS_clone, flags);
  if (bot == 0) {
    become_bot(orders, report);
  }
  return require(bot, "start a process", report);
}

// Lets one call of kill, tkill or tgkill go on if its target is in the bot's process group, which
// nothing can join or leave. The target is a register, so the caller cannot change it meanwhile.
void judge_signal(long bot, int listener) {
  seccomp_notif call{};
  if (raw_syscall(SYS_ioctl, listener, SECCOMP_IOCTL_NOTIF_RECV, &call) < 0) {
    return;
  }
  const long target = static_cast<int>(call.data.args[0]);
  // A target of 0 is the caller's own group, and a negative one names a group.
  const long group = target > 0 ? raw_syscall(SYS_getpgid, target) : -target;
  seccomp_notif_resp verdict{.id = call.id};
  if (target == 0 || group == bot) {
    verdict.flags = SECCOMP_USER_NOTIF_FLAG_CONTINUE;
  } else {
    verdict.error = group == -ESRCH ? -ESRCH : -EPERM;
  }
  raw_syscall(SYS_ioctl, listener, SECCOMP_IOCTL_NOTIF_SEND, &verdict);
}

// Returns once the keeper itself has one of the `awaited` signals, or the bot can make no more
// calls.
void judge_signals(long bot, int listener, std::uint64_t awaited) {
  const long own = raw_syscall(SYS_signalfd4, -1, &awaited, sigset_size, 0);
  std::array<pollfd, 2> events{{{static_cast<int>(own), POLLIN, 0}, {listener, POLLIN, 0}}};
  while (own >= 0 && raw_syscall(SYS_ppoll, events.data(), events.size(), nullptr) > 0 &&
         events[0].revents == 0 && (events[1].revents & POLLHUP) == 0) {
    judge_signal(bot, listener);
  }
  raw_syscall(SYS_close, own);
}

// Returns true if the bot exits by itself, and false if the keeper is told to end it.
bool await_end(long bot, int listener, int& status) {
  const std::uint64_t awaited = signal_bit(SIGCHLD) | signal_bit(SIGTERM);
  for (;;) {
    if (listener >= 0) {
      judge_signals(bot, listener, awaited);
    }
    const long signal = raw_syscall(SYS_rt_sigtimedwait, &awaited, nullptr, nullptr, sigset_size);
    for (;;) {
      const long gone = raw_syscall(SYS_wait4, -1, &status, WNOHANG | __WALL);
      if (gone == bot) {
        return true;
      }
      if (gone <= 0) {
        break;
      }
    }
    if (signal == SIGTERM) {
      return false;
    }
  }
}

// This is for a keeper without a pid namespace. The orphans of each child that it kills become its
// children in turn, so it must be called until none is left.
void kill_children() {
  const long list =
      raw_syscall(SYS_openat, AT_FDCWD, "/proc/thread-self/children", O_RDONLY | O_CLOEXEC);
  long pid = 0;
  for (char digit = 0; list >= 0 && raw_syscall(SYS_read, list, &digit, 1) == 1;) {
    if (digit >= '0' && digit <= '9') {
      pid = pid * 10 + (digit - '0');
    } else if (pid > 0) {
      raw_syscall(SYS_kill, pid, SIGKILL);
      pid = 0;
    }
  }
  raw_syscall(SYS_close, list);
}

// Ends all that is left once the bot's first process has gone. Returns how many processes that was.
int end_the_rest(bool is_init) {
  int count = 0;
  for (;;) {
    const long reaped = raw_syscall(SYS_wait4, -1, nullptr, WNOHANG | __WALL);
    if (reaped == -ECHILD) {
      return count;
    }
    count += reaped > 0 ? 1 : 0;
    if (is_init) {
      raw_syscall(SYS_kill, -1, SIGKILL);
    } else {
      kill_children();
    }
    const long killed = raw_syscall(SYS_wait4, -1, nullptr, __WALL);
    count += killed > 0 ? 1 : 0;
  }
}

}  // namespace

int keeper_main(void* state) {
  auto& [orders, report] = *static_cast<KeeperState*>(state);
  const bool is_init = orders.pid_namespace && raw_syscall(SYS_getpid) == 1;
  if (!is_init) {
    // In a group of its own, the keeper outlives a SIGKILL of the runner's group and can clean up.
    raw_syscall(SYS_setpgid, 0, 0);
    raw_syscall(SYS_prctl, PR_SET_CHILD_SUBREAPER, 1);
    raw_syscall(SYS_prctl, PR_SET_PDEATHSIG, SIGTERM);
    require(raw_syscall(SYS_getppid) == orders.runner ? 0 : -ESRCH, "find the runner", report);
  }
  for (const MountStep& step : orders.mount_steps) {
    require(take_step(step), "make a private root", report);
  }
  // Pausing the bot need not wake its keeper. The kernel's struct has the flags after the handler.
  const std::array<long, 4> only_on_exit{0, SA_NOCLDSTOP};
  raw_syscall(SYS_rt_sigaction, SIGCHLD, &only_on_exit, nullptr, sigset_size);
  if (orders.judges_signals) {
    take_own_descriptors(orders, report);
  }
  const bool drops_descriptors = orders.descriptors_to_copy > 0;
  const long bot = start_bot(orders, report);
  report.started.open();
  if (report.listener >= 0) {
    // Its copies of the runner's descriptors would hold other bots' pipes open.
    raw_syscall(SYS_dup3, report.listener, 0, 0);
    raw_syscall(SYS_close_range, 1, ~0U, 0);
    report.listener = 0;
  } else if (drops_descriptors) {
    // Whatever lists all open files, as lsof and monitors do, would find the runner's thousands in
    // each keeper, and reaping the keeper would then have to clear their entries in /proc.
    raw_syscall(SYS_close_range, 0, ~0U, unshare_first);
  }

  report.ended_by_itself = await_end(bot, report.listener, report.wait_status);
  if (!is_init) {
    raw_syscall(SYS_kill, -bot, SIGKILL);
  }
  if (!report.ended_by_itself) {
    raw_syscall(SYS_kill, bot, SIGKILL);
    raw_syscall(SYS_wait4, bot, &report.wait_status, __WALL);
  }
  report.processes_left = end_the_rest(is_init);
  raw_syscall(SYS_getrusage, RUSAGE_CHILDREN, &report.usage);
  report.finished = true;
  leave(0);
}

bool has_capability(unsigned capability) {
  __user_cap_header_struct header{_LINUX_CAPABILITY_VERSION_3, 0};
  std::array<__user_cap_data_struct, 2> sets{};
  raw_syscall(SYS_capget, &header, sets.data());
  return (sets[0].effective & 1U << capability) != 0;
}

bool can_take_own_uid() { return has_capability(CAP_KILL) && take_uid(lowest_bot_uid) == 0; }

}  // namespace snakeladder
