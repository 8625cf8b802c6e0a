// A census finds all of a bot's processes and adds up what they use, without a control group.
//
// It walks down from the keeper, through each thread's list of children in /proc. For each process
// it reads the exact processor clock, and the rounded time of the children that it has waited for.
// A walk is no snapshot, since processes come and go during it. So every total is one that can only
// be too low, and the next walk makes up for it. If no clock has moved and all threads sleep,
// nothing can have changed, and there is no walk.
#include "runner/sandbox/census.hpp"

#include <dirent.h>
#include <fmt/format.h>
#include <linux/capability.h>
#include <linux/kcmp.h>
#include <sys/fsuid.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <csignal>
#include <ctime>
#include <memory>
#include <set>

#include "runner/base/descriptor.hpp"

namespace snakeladder {
namespace {

Duration clock_tick() {
  static const Duration tick = Duration(std::chrono::seconds(1)) / sysconf(_SC_CLK_TCK);
  return tick;
}

// The fields of proc_pid_stat(5) that matter here.
struct Stat {
  explicit Stat(const std::string& text) {
    // The name before them is the bot's to choose, and may hold anything.
    const std::size_t name_end = text.rfind(')');
    if (name_end == std::string::npos || name_end + 3 >= text.size()) {
      return;
    }
    state = text[name_end + 2];
    std::array<std::int64_t, 21> field{};
    const char* at = text.c_str() + name_end + 3;
    const char* end = text.c_str() + text.size();
    for (std::size_t number = 4; number < field.size(); ++number) {
      at = std::from_chars(std::min(at + 1, end), end, field[number]).ptr;
    }
    constexpr std::int64_t exiting_flag = 4;
    exiting = (field[9] & exiting_flag) != 0;
    parent = static_cast<pid_t>(field[4]);
    children_faults = field[11];
    children_time = (field[16] + field[17]) * clock_tick();
    threads = static_cast<int>(field[20]);
  }

  char state = 'X';
  pid_t parent = 0;
  bool exiting = true;
  std::int64_t children_faults = 0;
  Duration children_time{};
  int threads = 0;
};

// Lists the numbers in a folder of processes, threads or descriptors.
std::vector<int> numbers_in(const std::string& path) {
  struct Close {
    void operator()(DIR* folder) const { closedir(folder); }
  };
  const std::unique_ptr<DIR, Close> folder(opendir(path.c_str()));
  if (!folder && (errno == EMFILE || errno == ENFILE || errno == ENOMEM)) {
    throw_errno("cannot look at a bot's process");
  }
  std::vector<int> numbers;
  while (const dirent* entry = folder ? readdir(folder.get()) : nullptr) {
    if (std::isdigit(entry->d_name[0]) != 0) {
      numbers.push_back(static_cast<int>(std::strtol(entry->d_name, nullptr, 10)));
    }
  }
  return numbers;
}

// /proc shows a process's descriptors and mappings to whoever may trace it, or has its ids and its
// capabilities. For as long as this lives, the calling thread has those ids for files.
class LookingAs {
 public:
  explicit LookingAs(uid_t uid) : changed_(uid != 0) {
    if (changed_) {
      syscall(SYS_capget, &header_, capabilities_.data());
      group_ = setfsgid(uid);
      setfsuid(uid);
      // The change of user has taken some capabilities away, so they are put back.
      syscall(SYS_capset, &header_, capabilities_.data());
    }
  }
  LookingAs(const LookingAs&) = delete;
  LookingAs& operator=(const LookingAs&) = delete;
  ~LookingAs() {
    if (changed_) {
      setfsuid(0);
      setfsgid(group_);
    }
  }

 private:
  bool changed_;
  gid_t group_ = 0;
  __user_cap_header_struct header_{_LINUX_CAPABILITY_VERSION_3, 0};
  std::array<__user_cap_data_struct, 2> capabilities_{};
};

// A pipe or a socket counts as full. The standard streams are left out, since the runner made them.
std::int64_t bytes_behind_descriptors(pid_t pid, const std::vector<int>& descriptors,
                                      bool with_nameless_files, std::set<ino_t>& seen) {
  constexpr std::int64_t pipe_bytes = 64 << 10;
  constexpr std::int64_t socket_bytes = 256 << 10;
  std::int64_t bytes = 0;
  for (const int fd : descriptors) {
    struct stat file {};
    if ((fd <= STDERR_FILENO && !with_nameless_files) ||
        stat(fmt::format("/proc/{}/fd/{}", pid, fd).c_str(), &file) != 0 ||
        !seen.insert(file.st_ino).second) {
      continue;
    }
    const bool nameless = with_nameless_files && S_ISREG(file.st_mode) && file.st_nlink == 0;
    bytes += (S_ISFIFO(file.st_mode) ? pipe_bytes : 0) +
             (S_ISSOCK(file.st_mode) ? socket_bytes : 0) + (nameless ? file.st_blocks * 512 : 0);
  }
  return bytes;
}

// Gives a process's processor time, or 0 if it has gone.
Duration time_of(pid_t pid) {
  // This is the id that clock_getcpuclockid would give, without the cost of its system call.
  return read_clock(static_cast<clockid_t>(~static_cast<unsigned>(pid) << 3U | 2U));
}

std::int64_t number_of(const std::string& text, std::string_view field) {
  const std::size_t at = text.find(field);
  return at == std::string::npos ? 0 : std::strtoll(text.c_str() + at + field.size(), nullptr, 10);
}

std::int64_t bytes_of(const std::string& text, std::string_view field) {
  return 1024 * number_of(text, field);
}

// Takes in one more process, given the text of its file `status`.
void widen(Census::Footprint& footprint, const std::string& status, std::int64_t descriptors) {
  const auto raise = [](std::int64_t& most, std::int64_t value) { most = std::max(most, value); };
  raise(footprint.descriptors, descriptors);
  raise(footprint.address_space, bytes_of(status, "\nVmSize:"));
  raise(footprint.data, bytes_of(status, "\nVmData:"));
  raise(footprint.stack, bytes_of(status, "\nVmStk:"));
  raise(footprint.given_back, bytes_of(status, "\nVmHWM:") - bytes_of(status, "\nVmRSS:"));
  raise(footprint.queued_signals, number_of(status, "\nSigQ:"));
}

enum class Wait : std::uint8_t { none, standard_input, any_input, child, other };

// The file `syscall` says "running", or gives the call that a thread sleeps in and its arguments.
Wait wait_of(const std::string& syscall_file) {
  // Where the kernel does not tell, the thread may be waiting for anything.
  if (syscall_file.empty()) {
    return Wait::any_input;
  }
  if (syscall_file.starts_with("running")) {
    return Wait::none;
  }
  char* arguments = nullptr;
  switch (std::strtol(syscall_file.c_str(), &arguments, 10)) {
    case SYS_read:
    case SYS_readv:
      return std::strtol(arguments, nullptr, 16) == STDIN_FILENO ? Wait::standard_input
                                                                 : Wait::any_input;
#ifdef __x86_64__
    case SYS_poll:
    case SYS_select:
    case SYS_epoll_wait:
#endif
    case SYS_ppoll:
    case SYS_pselect6:
    case SYS_epoll_pwait:
    case SYS_epoll_pwait2:
    case SYS_splice:
    // A poll that was paused goes on under this name.
    case SYS_restart_syscall: return Wait::any_input;
    case SYS_wait4:
    case SYS_waitid: return Wait::child;
    default: return Wait::other;
  }
}

}  // namespace

std::string Census::read(pid_t pid, pid_t thread, File file) const {
  constexpr std::array<const char*, 5> names{"stat", "children", "schedstat", "statm", "syscall"};
  const char* name = names[static_cast<std::size_t>(file)];
  if (thread == keeper_ && file == File::children) {
    return keepers_children_.read(pid, thread, name);
  }
  return thread == first_ ? firsts_files_[static_cast<std::size_t>(file)].read(pid, thread, name)
                          : thread_file(pid, thread, name);
}

void Census::append_children(pid_t pid, pid_t thread, std::vector<pid_t>& pids) const {
  if (!kernel_lists_children()) {
    // A search finds the children of all of a process's threads, so only the first thread makes
    // one.
    if (thread != pid) {
      return;
    }
    for (const pid_t other : numbers_in("/proc")) {
      if (Stat(thread_file(other, other, "stat")).parent == pid) {
        pids.push_back(other);
      }
    }
    return;
  }
  const std::string text = read(pid, thread, File::children);
  char* end = nullptr;
  for (const char* at = text.c_str();; at = end) {
    const long child = std::strtol(at, &end, 10);
    if (child <= 0) {
      return;
    }
    pids.push_back(static_cast<pid_t>(child));
  }
}

bool Census::has_run() const {
  return std::ranges::any_of(processes_,
                             [](const Process& one) { return time_of(one.pid) != one.time; });
}

// A bot that has not run has started no process and changed no figure, so it needs no walk. The
// clocks are read twice, since it may run while its threads are looked at.
bool Census::slept_since_last_count() const {
  const auto is_asleep = [this](const std::pair<pid_t, pid_t>& one) {
    return Stat(read(one.first, one.second, File::stat)).state == 'S';
  };
  return !runnable_ && !threads_.empty() && !has_run() &&
         std::ranges::all_of(threads_, is_asleep) && !has_run();
}

void Census::count_keeper() {
  if (const Duration time = time_of(keeper_); time != keeper_time_) {
    keeper_time_ = time;
    const Stat keeper(thread_file(keeper_, keeper_, "stat"));
    keepers_collected_time_ = keeper.children_time;
    keepers_collected_faults_ = keeper.children_faults;
  }
  collected_time_ = processor_time_.rounding = {};
  collected_faults_ = 0;
  add_collected(keepers_collected_time_, keepers_collected_faults_);
}

// Waiting for a child adds its page faults to its parent's, and every process has some. So the
// faults show that a child has been collected, even if its time was rounded down to 0.
void Census::add_collected(Duration time, std::int64_t faults) {
  collected_time_ += time;
  collected_faults_ += faults;
  // User and system time are each rounded.
  processor_time_.rounding += faults > 0 ? 2 * clock_tick() : Duration();
}

std::int64_t Census::recount_faults() const {
  std::int64_t faults = Stat(thread_file(keeper_, keeper_, "stat")).children_faults;
  for (const Process& process : processes_) {
    faults += Stat(thread_file(process.pid, process.pid, "stat")).children_faults;
  }
  return faults;
}

void Census::take() {
  lost_time_ = false;
  if (slept_since_last_count()) {
    return;
  }
  const std::vector<Process> before = std::exchange(processes_, {});
  const std::int64_t faults_earlier = std::exchange(faults_before_, collected_faults_);
  count_keeper();
  threads_.clear();
  queueing_.reset();
  runnable_ = false;
  exiting_ = true;

  std::vector<pid_t> waiting;
  append_children(keeper_, keeper_, waiting);
  for (std::size_t next = 0; next < waiting.size(); ++next) {
    count_process(waiting[next], waiting);
  }

  // While the bot is ending it waits for its keeper, which is no sleep of its own.
  runnable_ = runnable_ || processes_.empty() || first_is_gone_;

  const bool any_gone = account_for_missing(before);
  // A walk is no snapshot: a child may be collected just after its parent was read, or just before
  // it was last seen. So the faults must have stood still from two counts ago until now.
  lost_time_ =
      any_gone && collected_faults_ == faults_earlier && recount_faults() == faults_earlier;
  add_up();
  time_at_walk_ = processor_time_.total();
}

// Keeps the time of the processes that the last walk found and this one did not. Returns whether
// any of them has really gone.
bool Census::account_for_missing(const std::vector<Process>& before) {
  bool any_gone = false;
  for (const Process& process : before) {
    if (std::ranges::find(processes_, process.pid, &Process::pid) != processes_.end()) {
      continue;
    }
    // A walk misses a process that changes parents during it.
    if (const Duration time = time_of(process.pid); time > Duration{} && time >= process.time) {
      processes_.push_back({process.pid, process.pid, time});
    } else {
      gone_time_ += process.time;
      any_gone = true;
    }
  }
  return any_gone;
}

void Census::take_times() {
  for (Process& process : processes_) {
    process.time = std::max(process.time, time_of(process.pid));
  }
  add_up();
  // Whatever they have done is unknown, so the next count must be a whole one.
  runnable_ = true;
}

void Census::take_unless_idle() {
  using namespace std::chrono_literals;
  if (processes_.size() == 1 && collected_faults_ == 0 && gone_time_ == Duration{}) {
    take_times();
    if (processor_time_.total() - time_at_walk_ < 100us) {
      return;
    }
  }
  take();
}

void Census::add_up() {
  Duration living{};
  for (const Process& process : processes_) {
    living += process.time;
  }
  processor_time_.seen = std::max(processor_time_.seen, living + gone_time_);
  processor_time_.collected = std::max(processor_time_.collected, living + collected_time_);
}

void Census::count_process(pid_t pid, std::vector<pid_t>& waiting) {
  first_ = first_ != 0 ? first_ : pid;
  const Stat first(read(pid, pid, File::stat));
  if (first.threads == 0 || std::ranges::count(processes_, pid, &Process::pid) != 0) {
    return;
  }
  if (processes_.empty()) {
    exiting_ = first.exiting;
    first_is_gone_ = first.exiting && first.threads == 1;
  }
  Process& process = processes_.emplace_back(Process{pid, pid, time_of(pid)});
  add_collected(first.children_time, first.children_faults);
  const std::vector<pid_t> threads =
      first.threads == 1 ? std::vector{pid} : numbers_in(fmt::format("/proc/{}/task", pid));
  for (const pid_t thread : threads) {
    threads_.emplace_back(pid, thread);
    const std::size_t known = waiting.size();
    append_children(pid, thread, waiting);
    if (!runnable_) {
      const char state = thread == pid ? first.state : Stat(thread_file(pid, thread, "stat")).state;
      // State D means a wait for a disk, which counts as runnable, or a wait in vfork. So for a
      // thread with children, their state decides.
      runnable_ = state == 'R' || (state == 'D' && waiting.size() == known);
    }
    // A first thread that has exited shows no memory, so another thread's files are read instead.
    if (thread != pid && first.state == 'Z') {
      process.live_thread = thread;
    }
  }
}

Census::Queueing Census::queueing() const {
  if (queueing_) {
    return *queueing_;
  }
  Queueing total;
  for (const auto& [pid, thread] : threads_) {
    const std::string text = read(pid, thread, File::schedstat);
    char* second = nullptr;
    const Duration ran(std::strtoll(text.c_str(), &second, 10));
    if (ran == Duration{}) {
      return {};
    }
    total.ran += ran;
    total.time += Duration(std::strtoll(second, nullptr, 10));
    total.thread_set += thread;
  }
  return queueing_.emplace(total);
}

std::int64_t Census::memory_bytes(std::int64_t limit, bool with_nameless_files, uid_t look_as) {
  const auto total = [&](bool shared_once) {
    const LookingAs bots_user(look_as);
    std::int64_t bytes = 0;
    footprint_ = {};
    std::set<ino_t> files_seen;
    for (auto process = processes_.begin(); process != processes_.end(); ++process) {
      const pid_t thread = process->live_thread;
      const std::vector<int> descriptors = numbers_in(fmt::format("/proc/{}/fd", thread));
      bytes += bytes_behind_descriptors(thread, descriptors, with_nameless_files, files_seen);
      // Between vfork and exec a child has its parent's memory.
      if (shared_once && std::any_of(processes_.begin(), process, [&](const Process& earlier) {
            return syscall(SYS_kcmp, earlier.live_thread, thread, KCMP_VM, 0, 0) == 0;
          })) {
        continue;
      }
      const std::string status = thread_file(process->pid, thread, "status");
      widen(footprint_, status, std::ssize(descriptors));
      const std::string shares =
          shared_once ? thread_file(process->pid, thread, "smaps_rollup") : "";
      bytes += bytes_of(status, "\nVmPTE:");
      bytes += shares.empty() ? bytes_of(status, "\nRssAnon:") + bytes_of(status, "\nVmSwap:")
                              : bytes_of(shares, "\nPss_Anon:") + bytes_of(shares, "\nSwapPss:");
    }
    return bytes;
  };
  const std::int64_t at_most = total(false);
  if (at_most <= limit || processes_.size() < 2) {
    return at_most;
  }
  take();
  return total(true);
}

std::int64_t Census::count_mappings(uid_t look_as) const {
  const LookingAs bots_user(look_as);
  std::int64_t most = 0;
  for (const Process& process : processes_) {
    const std::string lines = thread_file(process.pid, process.live_thread, "maps");
    most = std::max<std::int64_t>(most, std::ranges::count(lines, '\n'));
  }
  return most;
}

std::string Census::glance() const {
  std::string seen;
  for (const auto& [pid, thread] : threads_) {
    if (kernel_lists_children()) {
      seen += read(pid, thread, File::children);
    }
    if (thread == pid) {
      // The size of the folder `fd` is the number of open descriptors.
      const std::int64_t descriptors = pid == first_ ? firsts_descriptors_.size(pid, pid, "fd")
                                                     : ProcFile().size(pid, pid, "fd");
      seen += read(pid, pid, File::statm) + std::to_string(descriptors) + ' ';
    }
  }
  return seen;
}

Census::Rest Census::rest(uid_t look_as) const {
  const LookingAs bots_user(look_as);
  bool awaits_input = false;
  bool could_wake = false;
  for (const auto& [pid, thread] : threads_) {
    const std::string call = read(pid, thread, File::syscall);
    const Wait wait = wait_of(call);
    if (wait == Wait::none || (call.empty() && Stat(read(pid, thread, File::stat)).state == 'R')) {
      return Rest::busy;
    }
    awaits_input = awaits_input || wait == Wait::standard_input || wait == Wait::any_input;
    could_wake = could_wake || wait == Wait::any_input || wait == Wait::other;
  }
  if (!awaits_input) {
    return Rest::busy;
  }
  return could_wake ? Rest::dozing : Rest::blocked;
}

bool kernel_lists_children() {
  static const bool listed =
      read_if_present(fmt::format("/proc/{0}/task/{0}/children", getpid()).c_str()).has_value();
  return listed;
}

std::optional<Duration> own_busy_time() {
  thread_local ProcFile file;
  thread_local const std::pair ids(getpid(), gettid());
  const std::string text = file.read(ids.first, ids.second, "schedstat");
  char* second = nullptr;
  if (std::strtoll(text.c_str(), &second, 10) == 0) {
    return std::nullopt;
  }
  return own_processor_time() + Duration(std::strtoll(second, nullptr, 10));
}

void Census::signal_all(int signal) const {
  for (const Process& process : processes_) {
    kill(process.pid, signal);
  }
}

}  // namespace snakeladder
