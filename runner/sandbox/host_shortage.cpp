#include "runner/sandbox/host_shortage.hpp"

#include <fcntl.h>
#include <unistd.h>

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

// Says how high one of the shell's limits must be.
struct Need {
  int resource;
  char ulimit_option;
  rlim_t ulimit_unit;
  rlim_t amount;
  int error;            // A program gets this errno when it meets the limit.
  const char* setting;  // This key of the config lowers the need. It is null if none does.
};

std::optional<Need> unmet_need(const Allowance& allowance,
                               std::chrono::milliseconds processor_time) {
  const auto backstop = static_cast<rlim_t>(address_space_backstop(allowance));
  const auto seconds = static_cast<rlim_t>(processor_time / std::chrono::seconds(1)) + 1;
  // All bots, and the user's other programs, may have to share the limit on processes.
  const rlim_t processes = 16 * static_cast<rlim_t>(allowance.threads);
  for (const Need& need : std::initializer_list<Need>{
           {RLIMIT_AS, 'v', 1024, backstop, ENOMEM, "memory_mb"},
           {RLIMIT_DATA, 'd', 1024, backstop, ENOMEM, "memory_mb"},
           {RLIMIT_STACK, 's', 1024, stack_bytes, ENOMEM, nullptr},
           {RLIMIT_FSIZE, 'f', 1024, static_cast<rlim_t>(allowance.memory_bytes), EFBIG,
            "memory_mb"},
           {RLIMIT_NOFILE, 'n', 1, descriptors_in_play, EMFILE, nullptr},
           {RLIMIT_NPROC, 'u', 1, processes, EAGAIN, "processes"},
           {RLIMIT_CPU, 't', 1, seconds, ETIME, "move_ms"}}) {
    if (inherited_limit(need.resource) < need.amount) {
      return need;
    }
  }
  return std::nullopt;
}

}  // namespace

void watch_for_shortages() {
  watch_for_stalls();
  memory_kills();
  refused_processes();
}

bool host_ran_out_of_memory() { return memory_kills().has_just_risen(); }

bool host_ran_out_of_processes() { return refused_processes().has_just_risen(); }

void require_inherited_limits(const Allowance& allowance,
                              std::chrono::milliseconds processor_time) {
  if (const std::optional<Need> need = unmet_need(allowance, processor_time)) {
    errno = need->error;
    throw_errno(fmt::format(
        "the hard limit `ulimit -{}` is {}, and a bot may need {}. Raise it{}, or a bot could lose "
        "by the host's fault",
        need->ulimit_option, inherited_limit(need->resource) / need->ulimit_unit,
        (need->amount + need->ulimit_unit - 1) / need->ulimit_unit,
        need->setting != nullptr ? fmt::format(" or lower {}", need->setting) : ""));
  }
}

std::optional<std::string> low_inherited_limit(const Allowance& allowance,
                                               std::chrono::milliseconds processor_time) {
  const std::optional<Need> need = unmet_need(allowance, processor_time);
  return need ? std::optional(fmt::format("ulimit -{}", need->ulimit_option)) : std::nullopt;
}

std::string hint_at_limit(std::string_view error) {
  if (mentions(error, {"`ulimit -"})) {
    return {};
  }
  const bool cannot_write = mentions(error, {"File too large", "disk I/O error"});
  const bool lacks_process =
      mentions(error, {"Resource temporarily unavailable", "pthread_create"});
  const bool lacks_memory =
      mentions(error, {"bad_alloc", "out of memory", "Cannot allocate memory"});
  for (const auto& [resource, letter, fits] :
       {std::tuple(RLIMIT_FSIZE, 'f', cannot_write), std::tuple(RLIMIT_NPROC, 'u', lacks_process),
        std::tuple(RLIMIT_NOFILE, 'n', mentions(error, {"Too many open files"})),
        std::tuple(RLIMIT_AS, 'v', lacks_memory || lacks_process)}) {
    if (rlimit limit{};
        fits && getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY) {
      return fmt::format("; `ulimit -{}` may be too low", letter);
    }
  }
  return {};
}

void lift_inherited_limits() {
  for (const auto resource : {RLIMIT_AS, RLIMIT_CPU, RLIMIT_NPROC}) {
    const rlimit lifted{inherited_limit(resource), inherited_limit(resource)};
    setrlimit(resource, &lifted);
  }
}

}  // namespace snakeladder
