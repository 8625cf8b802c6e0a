#include "runner/sandbox/host_shortage.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <csignal>

#include "runner/base/control_group.hpp"
#include "runner/base/strings.hpp"
#include "runner/sandbox/environment.hpp"
#include "runner/sandbox/host_stalls.hpp"

namespace snakeladder {
namespace {

// Watches the lines of some of the kernel's files that start with one word.
class EventCounter {
 public:
  EventCounter(std::span<const fs::path> files, std::string_view word) : word_(word) {
    for (const fs::path& file : files) {
      if (Descriptor fd(open(file.c_str(), O_RDONLY | O_CLOEXEC)); fd) {
        files_.push_back(std::move(fd));
      }
    }
    last_ = read_lines();
  }

  bool has_just_risen() {
    const std::lock_guard lock(mutex_);
    const auto now = std::chrono::steady_clock::now();
    if (std::string lines = read_lines(); lines != last_) {
      last_ = std::move(lines);
      risen_until_ = now + std::chrono::seconds(1);
    }
    return now < risen_until_;
  }

 private:
  std::string read_lines() const {
    std::string lines;
    for (const Descriptor& file : files_) {
      std::string text(std::size_t{16} << 10U, '\n');
      text.resize(1 + std::max<ssize_t>(0, pread(file.get(), &text[1], text.size() - 1, 0)));
      if (const std::size_t line = text.find('\n' + word_); line != std::string::npos) {
        lines += text.substr(line, text.find('\n', line + 1) - line);
      }
    }
    return lines;
  }

  std::string word_;
  std::vector<Descriptor> files_;
  std::mutex mutex_;
  std::string last_;
  std::chrono::steady_clock::time_point risen_until_;
};

EventCounter& memory_kills() {
  static EventCounter counter(std::array{fs::path("/proc/vmstat")}, "oom_kill ");
  return counter;
}

EventCounter& refused_processes() {
  static EventCounter counter(
      [] {
        std::vector<fs::path> files = control_group_folders("pids");
        std::ranges::for_each(files, [](fs::path& folder) { folder /= "pids.events"; });
        return files;
      }(),
      "max ");
  return counter;
}

rlim_t hard_limit(int resource) {
  rlimit limit{};
  getrlimit(static_cast<__rlimit_resource>(resource), &limit);
  return limit.rlim_max;
}

}  // namespace

void watch_for_shortages() {
  watch_for_stalls();
  memory_kills();
  refused_processes();
}

bool host_ran_out_of_memory() { return memory_kills().has_just_risen(); }

bool host_ran_out_of_processes() { return refused_processes().has_just_risen(); }

Complaints::Complaints(std::string_view errors)
    : memory(mentions(errors, {"MemoryError", "bad_alloc", "memory allocation of", "ut of memory",
                               "Cannot allocate memory", "allocation failed", "OutOfMemory",
                               "ould not reserve", "ailed to reserve", "ould not allocate"})),
      process(mentions(errors, {"start new thread", "create native thread", "spawn thread",
                                "pthread_create", "create new OS thread", "uv_thread_create",
                                "annot fork", "spawn EAGAIN"}) ||
              // Reading a pipe without blocking fails with these words too.
              (mentions(errors, {"Resource temporarily unavailable"}) &&
               mentions(errors, {"fork", "pawn", "clone", "hread", "rocess", "system_error"}))),
      disk(mentions(errors, {"No space left", "quota exceeded", "ENOSPC"})),
      file_size(mentions(errors, {"ile too large", "EFBIG"})),
      descriptors(mentions(errors, {"oo many open files", "EMFILE"})) {}

std::optional<LowLimit> low_inherited_limit(const Allowance& allowance, const Ending& ending,
                                            const Complaints& complaints) {
  const auto memory = static_cast<rlim_t>(allowance.memory_bytes);
  const auto backstop = static_cast<rlim_t>(address_space_backstop(allowance));
  const auto seconds = static_cast<rlim_t>(ending.processor_time / std::chrono::seconds(1));
  // Runtimes reserve many gigabytes that they never touch, so any cap on those may be the cause.
  const rlim_t address_space = complaints.memory ? RLIM_INFINITY : backstop;
  const rlim_t processes = complaints.process ? 16 * static_cast<rlim_t>(allowance.threads) : 0;
  const bool faulted = ending.signal == SIGSEGV || ending.signal == SIGBUS;
  // 127 is the loader's status when it cannot map a library.
  const bool starved =
      complaints.memory || faulted || ending.signal == SIGABRT || ending.exit_code == 127;
  const std::array<std::tuple<int, rlim_t, char, bool>, 7> needs{
      {{RLIMIT_AS, address_space, 'v', starved},
       {RLIMIT_DATA, backstop, 'd', starved},
       {RLIMIT_STACK, stack_bytes, 's', faulted},
       {RLIMIT_FSIZE, memory, 'f', complaints.file_size || ending.signal == SIGXFSZ},
       {RLIMIT_NOFILE, descriptors_in_play, 'n', complaints.descriptors},
       {RLIMIT_NPROC, processes, 'u', true},
       {RLIMIT_CPU, seconds + 2, 't', ending.signal == SIGKILL || ending.signal == SIGXCPU}}};
  std::optional<LowLimit> found;
  for (const auto& [resource, need, letter, fits] : needs) {
    if (hard_limit(resource) < need && (fits || !found)) {
      found = {std::string("ulimit -") + letter, fits};
    }
  }
  return found;
}

std::string hint_at_limit(std::string_view error) {
  const Complaints complaints(error);
  const bool cannot_write = complaints.file_size || mentions(error, {"disk I/O error"});
  for (const auto& [resource, letter, fits] :
       {std::tuple(RLIMIT_FSIZE, 'f', cannot_write),
        std::tuple(RLIMIT_NPROC, 'u', complaints.process),
        std::tuple(RLIMIT_NOFILE, 'n', complaints.descriptors),
        std::tuple(RLIMIT_AS, 'v', complaints.memory || complaints.process)}) {
    if (rlimit limit{};
        fits && getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY) {
      return fmt::format("; `ulimit -{}` may be too low", letter);
    }
  }
  return {};
}

void lift_inherited_limits() {
  for (const auto resource : {RLIMIT_AS, RLIMIT_CPU, RLIMIT_NPROC}) {
    const rlimit lifted{hard_limit(resource), hard_limit(resource)};
    setrlimit(resource, &lifted);
  }
}

}  // namespace snakeladder
