#include "runner/base/cores.hpp"

#include <sched.h>

#include <algorithm>
#include <cstdlib>

#include "runner/base/control_group.hpp"

namespace snakeladder {

const std::vector<int>& usable_cores() {
  static const std::vector<int> cores = [] {
    cpu_set_t set;
    CPU_ZERO(&set);
    sched_getaffinity(0, sizeof set, &set);
    std::vector<int> found;
    for (int core = 0; core < CPU_SETSIZE; ++core) {
      if (CPU_ISSET(core, &set)) {
        found.push_back(core);
      }
    }
    return found.empty() ? std::vector{0} : found;
  }();
  return cores;
}

int default_workers() {
  static const int workers = [] {
    const auto cores = static_cast<int>(usable_cores().size());
    const char* given = std::getenv("SLURM_CPUS_ON_NODE");
    const long from_slurm = given != nullptr ? std::strtol(given, nullptr, 10) : 0;
    const int allowed = std::min(cores, processor_quota().value_or(cores));
    return from_slurm > 0 && from_slurm < allowed ? static_cast<int>(from_slurm) : allowed;
  }();
  return workers;
}

std::span<const int> core_share(int worker, int workers) {
  const auto cores = static_cast<int>(usable_cores().size());
  // A container with a quota, or a Slurm task without a cpuset, sees processors of others too.
  if (workers > cores || default_workers() < cores) {
    return {};
  }
  const int first = worker * cores / workers;
  return std::span(usable_cores()).subspan(first, (worker + 1) * cores / workers - first);
}

void run_on(std::span<const int> cores) {
  cpu_set_t set;
  CPU_ZERO(&set);
  const std::span<const int> allowed = cores.empty() ? std::span(usable_cores()) : cores;
  for (const int core : allowed) {
    CPU_SET(core, &set);
  }
  // Both calls are for speed alone, so a refusal is no fault.
  sched_setaffinity(0, sizeof set, &set);
  const sched_param priority{};
  sched_setscheduler(0, cores.size() == 1 ? SCHED_BATCH : SCHED_OTHER, &priority);
}

}  // namespace snakeladder
