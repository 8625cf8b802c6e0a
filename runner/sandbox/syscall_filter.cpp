#include "runner/sandbox/syscall_filter.hpp"

#include <fcntl.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <seccomp.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <memory>
#include <sstream>

#include "runner/base/descriptor.hpp"

namespace snakeladder {
namespace {

constexpr const char* allowed_calls = R"(
  read write readv writev pread64 pwrite64 preadv pwritev preadv2 pwritev2 lseek sendfile splice
  tee copy_file_range close close_range dup dup2 dup3 pipe pipe2 creat flock fsync fdatasync
  ftruncate fallocate fadvise64 readahead stat lstat fstat newfstatat statx statfs fstatfs access
  faccessat faccessat2 readlink readlinkat getdents getdents64 getcwd chdir fchdir umask mkdir
  mkdirat rmdir unlink unlinkat rename renameat renameat2 link linkat symlink symlinkat mknod
  mknodat

  brk munmap mremap mprotect madvise msync mlock munlock membarrier pkey_alloc pkey_free
  pkey_mprotect get_mempolicy

  fork vfork execve execveat exit exit_group wait4 waitid futex futex_waitv set_robust_list
  set_tid_address rseq arch_prctl prctl seccomp sched_yield sched_getaffinity sched_getparam
  sched_getscheduler sched_getattr sched_get_priority_max sched_get_priority_min getpriority
  getcpu getpid getppid gettid getpgid getpgrp getsid setpgid setsid getuid geteuid getgid getegid
  getresuid getresgid getgroups getrlimit setrlimit getrusage times capget uname sysinfo getrandom

  kill tkill tgkill rt_sigaction rt_sigprocmask rt_sigreturn rt_sigpending rt_sigsuspend
  rt_sigtimedwait sigaltstack signalfd signalfd4 pause restart_syscall

  time gettimeofday clock_gettime clock_getres clock_nanosleep nanosleep alarm getitimer setitimer
  timer_create timer_delete timer_gettime timer_settime timer_getoverrun timerfd_create
  timerfd_gettime timerfd_settime

  poll ppoll select pselect6 epoll_create epoll_create1 epoll_ctl epoll_wait epoll_pwait
  epoll_pwait2 eventfd eventfd2

  sendto recvfrom sendmsg recvmsg shutdown getsockopt getsockname getpeername

  setgroups capset landlock_add_rule landlock_restrict_self)";

// Programs cope with these better when they are denied than when they seem not to exist.
constexpr const char* denied_calls = R"(
  socket connect bind listen accept accept4 ptrace process_vm_readv process_vm_writev truncate
  unshare setns chroot setpriority memfd_create shmget semget msgget mq_open add_key keyctl
  setsockopt)";

// Programs that copy files go on only if the file system seems to have no extended attributes.
constexpr const char* attribute_calls = R"(
  getxattr lgetxattr fgetxattr listxattr llistxattr flistxattr setxattr lsetxattr fsetxattr
  removexattr lremovexattr fremovexattr)";

constexpr const char* owner_calls = "chown lchown fchown fchownat";
constexpr const char* mode_calls = "chmod fchmod fchmodat";
constexpr const char* time_calls = "utime utimes utimensat futimesat";
constexpr const char* mount_calls = "mount umount2 pivot_root mount_setattr";

// The call does nothing, and succeeds.
constexpr std::uint32_t pretend = SCMP_ACT_ERRNO(0);

// The kernel reads only the low half of an int argument.
constexpr std::uint64_t int_bits = 0xffffffff;

scmp_arg_cmp bits_are(unsigned argument, std::uint64_t mask, std::uint64_t value) {
  return {argument, SCMP_CMP_MASKED_EQ, mask, value};
}

class FilterBuilder {
 public:
  explicit FilterBuilder(std::uint32_t default_action) : context_(seccomp_init(default_action)) {
    check(context_ ? 0 : -ENOMEM);
    constexpr int binary_tree = 2;
    seccomp_attr_set(context_.get(), SCMP_FLTATR_CTL_OPTIMIZE, binary_tree);
    seccomp_attr_set(context_.get(), SCMP_FLTATR_ACT_BADARCH, SCMP_ACT_KILL_PROCESS);
  }

  // Names that this processor has no call for are passed over.
  void add(std::uint32_t action, const char* names, std::initializer_list<scmp_arg_cmp> when = {}) {
    std::istringstream words(names);
    for (std::string name; words >> name;) {
      if (const int number = seccomp_syscall_resolve_name(name.c_str()); number >= 0) {
        check(seccomp_rule_add_array(context_.get(), action, number, when.size(), when.begin()));
      }
    }
  }

  SyscallFilter compile() const {
    const Descriptor file(memfd_create("filter", MFD_CLOEXEC));
    check(file ? seccomp_export_bpf(context_.get(), file.get()) : -errno);
    const off_t size = lseek(file.get(), 0, SEEK_END);
    SyscallFilter filter(size / sizeof(sock_filter));
    check(pread(file.get(), filter.data(), size, 0) == size ? 0 : -EIO);
    return filter;
  }

 private:
  struct Release {
    void operator()(void* context) const { seccomp_release(context); }
  };

  static void check(int result) {
    if (result < 0) {
      errno = -result;
      throw_errno("cannot build the system call filter");
    }
  }

  std::unique_ptr<void, Release> context_;
};

void allow_by_argument(FilterBuilder& builder, const Layers& layers) {
  const auto allow = [&](const char* name, std::initializer_list<scmp_arg_cmp> when) {
    builder.add(SCMP_ACT_ALLOW, name, when);
  };

  // Before its ABI 3, Landlock lets a read-only open truncate.
  for (const auto& [name, flags] : {std::pair("open", 1U), std::pair("openat", 2U)}) {
    allow(name, {bits_are(flags, O_TRUNC, 0)});
    allow(name, {bits_are(flags, O_ACCMODE, O_WRONLY)});
    allow(name, {bits_are(flags, O_ACCMODE, O_RDWR)});
  }

  // Shared anonymous memory can be kept while it shows in no process's size.
  constexpr unsigned uncounted = MAP_HUGETLB | MAP_GROWSDOWN;
  allow("mmap", {bits_are(3, uncounted | MAP_SHARED, 0)});
  allow("mmap", {bits_are(3, uncounted | MAP_ANONYMOUS, 0)});

  // A bot in a user namespace cannot make another, because its id is not mapped there.
  unsigned refused_clones = CLONE_NEWNET | CLONE_NEWIPC | CLONE_NEWUTS | CLONE_NEWCGROUP;
  refused_clones |= layers.user_namespace() ? 0 : CLONE_NEWUSER;
  allow("clone", {bits_are(0, refused_clones, 0)});

  // Runtimes talk to their children over these. A datagram pair could send to any socket.
  constexpr unsigned socket_type_bits = 0xf;
  for (const unsigned type : {SOCK_STREAM, SOCK_SEQPACKET}) {
    allow("socketpair", {bits_are(0, int_bits, AF_UNIX), bits_are(1, socket_type_bits, type)});
  }

  allow("prlimit64", {bits_are(0, int_bits, 0)});
  // Other requests and commands can mark a file that is only open for reading, or send signals.
  for (const unsigned request :
       {TCGETS, TIOCGWINSZ, TIOCGPGRP, FIONREAD, FIONBIO, FIOCLEX, FIONCLEX}) {
    allow("ioctl", {bits_are(1, int_bits, request)});
  }
  if (layers.keeper_judges_signals) {
    for (const unsigned request : {SECCOMP_IOCTL_NOTIF_RECV, SECCOMP_IOCTL_NOTIF_SEND}) {
      allow("ioctl", {bits_are(1, int_bits, request)});
    }
  }
  for (const unsigned command :
       {F_DUPFD, F_DUPFD_CLOEXEC, F_GETFD, F_SETFD, F_GETFL, F_SETFL, F_GETLK, F_SETLK, F_SETLKW,
        F_OFD_GETLK, F_OFD_SETLK, F_OFD_SETLKW, F_GETPIPE_SZ}) {
    allow("fcntl", {bits_are(1, int_bits, command)});
  }
}

bool try_load(const SyscallFilter& filter, unsigned flags = 0) {
  const sock_fprog program{static_cast<unsigned short>(filter.size()),
                           const_cast<sock_filter*>(filter.data())};
  return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
         syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, flags, &program) >= 0;
}

constexpr sock_filter allow_all = BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW);

}  // namespace

bool can_filter_syscalls() { return try_load({allow_all}); }

bool can_judge_syscalls() {
  return syscall(SYS_close_range, ~0U, ~0U, 0) == 0 &&
         try_load({allow_all}, SECCOMP_FILTER_FLAG_NEW_LISTENER);
}

bool uses_private_root(const Layers& layers, Purpose purpose) {
  return layers.namespaces &&
         (purpose == Purpose::build || layers.landlock_abi == 0 || !layers.seccomp);
}

SyscallFilter inherited_filter(const Layers& layers, Purpose purpose) {
  // ENOSYS makes the C library fall back from calls that are newer than this list.
  FilterBuilder builder(SCMP_ACT_ERRNO(ENOSYS));
  builder.add(SCMP_ACT_ALLOW, allowed_calls);
  builder.add(SCMP_ACT_ERRNO(EPERM), denied_calls);
  builder.add(SCMP_ACT_ERRNO(ENOTSUP), attribute_calls);
  // All that a build makes becomes the runner's, whichever owner the build asks for.
  builder.add(purpose == Purpose::build ? pretend : SCMP_ACT_ERRNO(EPERM), owner_calls);
  allow_by_argument(builder, layers);
  // A bot must keep its worker's processors and priority. But if these fail, .NET will not start,
  // and Mono complains on standard output.
  builder.add(pretend, "sched_setaffinity sched_setscheduler sched_setparam sched_setattr");
  // Make resets the ids of what it starts. In a bot's user namespace they are not mapped, so the
  // kernel would refuse even their present values.
  builder.add(layers.user_namespace() ? pretend : SCMP_ACT_ALLOW, "setresuid setresgid");

  const bool private_root = uses_private_root(layers, purpose);
  builder.add(private_root ? SCMP_ACT_ALLOW : SCMP_ACT_ERRNO(EPERM), mount_calls);
  if (purpose == Purpose::play) {
    builder.add(SCMP_ACT_ERRNO(EPERM), mode_calls);
    builder.add(SCMP_ACT_ERRNO(EPERM), time_calls);
  } else {
    // Where chmod could reach the user's own files, a build is told that it worked.
    builder.add(private_root || layers.own_uid ? SCMP_ACT_ALLOW : pretend, mode_calls);
    // A user id of its own is no guard here: its capability lets it touch any file.
    builder.add(private_root ? SCMP_ACT_ALLOW : pretend, time_calls);
  }
  return builder.compile();
}

SyscallFilter group_filter(const Layers& layers) {
  FilterBuilder builder(SCMP_ACT_ALLOW);
  builder.add(SCMP_ACT_ERRNO(EPERM), "setpgid setsid");
  if (!layers.kernel_confines_signals()) {
    builder.add(layers.keeper_judges_signals ? SCMP_ACT_NOTIFY : SCMP_ACT_ERRNO(EPERM),
                "kill tkill tgkill", {{0, SCMP_CMP_NE, own_pid_placeholder, 0}});
    // With a listener of its own, a bot could answer in its keeper's place.
    constexpr unsigned listener = SECCOMP_FILTER_FLAG_NEW_LISTENER;
    builder.add(SCMP_ACT_ERRNO(EPERM), "seccomp", {bits_are(1, listener, listener)});
  }
  return builder.compile();
}

void load_filter(const SyscallFilter& filter) {
  if (!try_load(filter)) {
    throw_errno("cannot load the system call filter");
  }
}

}  // namespace snakeladder
