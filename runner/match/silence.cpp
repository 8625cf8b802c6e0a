#include "runner/match/silence.hpp"

#include <fmt/format.h>

#include <csignal>
#include <thread>

#include "runner/base/console.hpp"
#include "runner/base/interrupts.hpp"
#include "runner/sandbox/environment.hpp"
#include "runner/sandbox/host_shortage.hpp"

namespace snakeladder {
namespace {

using namespace std::chrono_literals;

[[noreturn]] void blame_host(int error, const std::string& what) {
  throw std::system_error(error, std::generic_category(), what);
}

void rule_out_a_shutdown(const Ending& ending) {
  // A shell or a runtime that catches a signal exits with 128 more than its number.
  const int signal = ending.signal != 0 ? ending.signal : ending.exit_code - 128;
  if (signal != SIGTERM && signal != SIGKILL && signal != SIGINT && signal != SIGHUP) {
    return;
  }
  // Slurm and systemd signal every process of a job, and the runner may not be the first.
  std::this_thread::sleep_for(100ms);
  if (interrupt_arrived()) {
    throw Interrupted();
  }
  if (host_ran_out_of_memory()) {
    blame_host(ENOMEM, "the kernel killed a bot");
  }
}

void rule_out_a_shortage(const std::string& name, bool disk_is_full) {
  if (host_ran_out_of_processes()) {
    blame_host(EAGAIN, fmt::format("the host refused {} a process", name));
  }
  if (disk_is_full) {
    blame_host(ENOSPC, fmt::format("the disk had no room for {}'s scratch files", name));
  }
  if (inherited_limit(RLIMIT_AS) != RLIM_INFINITY) {
    static std::once_flag warned;
    std::call_once(warned, [&] {
      say("warning: {} failed under a hard `ulimit -v`. That leaves room for memory_mb, but a "
          "runtime that reserves far more cannot start",
          name);
    });
  }
}

}  // namespace

Forfeit explain_silence(BotProcess& process, const std::string& name) {
  Child& child = *process.child;
  const Allowance& allowance = process.allowance();
  // Pipes close before the exit status is there to read.
  process.census.take();
  const bool exited = process.census.exiting() && child.ends_within(2s);
  // Ending the bot discards its scratch space, so that is measured first.
  const bool scratch_is_full = child.scratch_bytes() >= allowance.memory_bytes;
  const bool disk_is_full = child.scratch_disk_is_full();
  const Ending ending = child.end();

  if (!exited && !ending.by_itself) {
    return {ForfeitReason::closed_output};
  }
  if (ending.signal == 0 && ending.exit_code == 0) {
    return {ForfeitReason::exited};
  }
  rule_out_a_shutdown(ending);
  rule_out_a_shortage(name, disk_is_full);
  if (process.is_confined() && scratch_is_full) {
    return {ForfeitReason::held_memory, allowance.memory_bytes, allowance.memory_bytes};
  }
  // The kernel keeps no record of a refused process, but the others are still there to be counted.
  // Threads are not: they end with their process.
  const int processes = 1 + ending.processes_left;
  if (process.is_confined() && processes > 1 && processes >= allowance.threads) {
    return {ForfeitReason::refused_process, processes, allowance.threads};
  }
  if (ending.signal != 0) {
    return {ForfeitReason::signalled, ending.signal};
  }
  return {ForfeitReason::exited, ending.exit_code};
}

}  // namespace snakeladder
