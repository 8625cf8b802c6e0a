#include "runner/process/census.hpp"

#include <dirent.h>
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <ctime>
#include <memory>

#include "runner/process/descriptor.hpp"

namespace snakeladder {
namespace {

std::string thread_file(pid_t pid, pid_t thread, const char* name) {
  const std::string path = fmt::format("/proc/{}/task/{}/{}", pid, thread, name);
  return read_if_present(path.c_str()).value_or("");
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
    for (std::size_t number = 4; number < field.size(); ++number) {
      char* end = nullptr;
      field[number] = std::strtoll(at, &end, 10);
      at = end;
    }
    constexpr std::int64_t exiting_flag = 4;
    static const std::int64_t ticks_per_second = sysconf(_SC_CLK_TCK);
    exiting = (field[9] & exiting_flag) != 0;
    children_faults = field[11];
    children_time = Duration(std::chrono::seconds(field[16] + field[17])) / ticks_per_second;
    threads = static_cast<int>(field[20]);
  }

  char state = 'X';
  bool exiting = true;
  std::int64_t children_faults = 0;
  Duration children_time{};
  int threads = 0;
};

void append_children(pid_t pid, pid_t thread, std::vector<pid_t>& pids) {
  const std::string text = thread_file(pid, thread, "children");
  char* end = nullptr;
  for (const char* at = text.c_str();; at = end) {
    const long child = std::strtol(at, &end, 10);
    if (child <= 0) {
      return;
    }
    pids.push_back(static_cast<pid_t>(child));
  }
}

std::vector<pid_t> threads_of(pid_t pid) {
  struct Close {
    void operator()(DIR* folder) const { closedir(folder); }
  };
  const std::unique_ptr<DIR, Close> folder(opendir(fmt::format("/proc/{}/task", pid).c_str()));
  if (!folder && errno != ENOENT && errno != ESRCH) {
    throw_errno("cannot list a bot's threads");
  }
  std::vector<pid_t> threads;
  while (const dirent* entry = folder ? readdir(folder.get()) : nullptr) {
    if (const long thread = std::strtol(entry->d_name, nullptr, 10); thread > 0) {
      threads.push_back(static_cast<pid_t>(thread));
    }
  }
  return threads;
}

Duration time_of(pid_t pid) {
  clockid_t clock = 0;
  timespec time{};
  if (clock_getcpuclockid(pid, &clock) == 0) {
    clock_gettime(clock, &time);
  }
  return std::chrono::seconds(time.tv_sec) + Duration(time.tv_nsec);
}

std::int64_t bytes_of(const std::string& text, std::string_view field) {
  const std::size_t at = text.find(field);
  return at == std::string::npos
             ? 0
             : 1024 * std::strtoll(text.c_str() + at + field.size(), nullptr, 10);
}

}  // namespace

void Census::take() {
  const std::vector<Process> before = std::exchange(processes_, {});
  const Stat keeper(thread_file(keeper_, keeper_, "stat"));
  const std::int64_t faults_before = std::exchange(collected_faults_, keeper.children_faults);
  collected_time_ = keeper.children_time;
  threads_.clear();
  // The keeper works only while the bot is ending, which is no sleep of the bot's.
  runnable_ = keeper.state == 'R';
  exiting_ = true;

  std::vector<pid_t> waiting;
  append_children(keeper_, keeper_, waiting);
  for (std::size_t next = 0; next < waiting.size(); ++next) {
    count_process(waiting[next], waiting);
  }

  Duration living{};
  for (const Process& process : processes_) {
    living += process.time;
  }
  bool any_gone = false;
  for (const Process& process : before) {
    if (std::ranges::find(processes_, process.pid, &Process::pid) != processes_.end()) {
      continue;
    }
    // A walk misses a process that changes parents during it.
    if (const Duration time = time_of(process.pid); time >= process.time) {
      processes_.push_back({process.pid, process.pid, time});
      living += time;
    } else {
      gone_time_ += process.time;
      any_gone = true;
    }
  }
  // Waiting for a child adds its page faults to its parent's, and every process has some.
  lost_time_ = any_gone && collected_faults_ == faults_before;
  processor_time_ = std::max(processor_time_, living + std::max(gone_time_, collected_time_));
}

void Census::count_process(pid_t pid, std::vector<pid_t>& waiting) {
  const Stat first(thread_file(pid, pid, "stat"));
  if (first.threads == 0 || std::ranges::count(processes_, pid, &Process::pid) != 0) {
    return;
  }
  if (processes_.empty()) {
    exiting_ = first.exiting;
  }
  Process& process = processes_.emplace_back(Process{pid, pid, time_of(pid)});
  collected_time_ += first.children_time;
  collected_faults_ += first.children_faults;
  const auto note = [&](char state) { runnable_ = runnable_ || state == 'R' || state == 'D'; };
  note(first.state);
  for (const pid_t thread : first.threads == 1 ? std::vector{pid} : threads_of(pid)) {
    threads_.emplace_back(pid, thread);
    if (thread != pid && !runnable_) {
      note(Stat(thread_file(pid, thread, "stat")).state);
    }
    // A first thread that has exited shows no memory.
    if (thread != pid && first.state == 'Z') {
      process.live_thread = thread;
    }
    append_children(pid, thread, waiting);
  }
}

Census::Queueing Census::queueing() const {
  Queueing total;
  for (const auto& [pid, thread] : threads_) {
    const std::string text = thread_file(pid, thread, "schedstat");
    char* second = nullptr;
    if (std::strtoll(text.c_str(), &second, 10) == 0) {
      return {};
    }
    total.time += Duration(std::strtoll(second, nullptr, 10));
    total.thread_set += thread;
  }
  return total;
}

std::int64_t Census::memory_bytes(std::int64_t limit) const {
  const auto total = [&](bool shared_once) {
    std::int64_t bytes = 0;
    for (const Process& process : processes_) {
      const std::string status = thread_file(process.pid, process.live_thread, "status");
      const std::string shares =
          shared_once ? thread_file(process.pid, process.live_thread, "smaps_rollup") : "";
      bytes += bytes_of(status, "\nVmPTE:");
      bytes += shares.empty() ? bytes_of(status, "\nRssAnon:") + bytes_of(status, "\nVmSwap:")
                              : bytes_of(shares, "\nPss_Anon:") + bytes_of(shares, "\nSwapPss:");
    }
    return bytes;
  };
  const std::int64_t at_most = total(false);
  return at_most > limit && processes_.size() > 1 ? total(true) : at_most;
}

void Census::signal_all(int signal) const {
  for (const Process& process : processes_) {
    kill(process.pid, signal);
  }
}

}  // namespace snakeladder
