#include "runner/sandbox/sandbox.hpp"

#include <sys/resource.h>
#include <sys/sysinfo.h>

#include <random>

#include "runner/sandbox/host_namespaces.hpp"
#include "runner/sandbox/host_shortage.hpp"
#include "runner/sandbox/keeper.hpp"
#include "runner/sandbox/user_names.hpp"

namespace snakeladder {

Sandbox::Sandbox(const Layers& layers, std::span<const fs::path> secrets) : layers_(layers) {
  watch_for_shortages();
  if (!layers.confined()) {
    return;
  }
  system_ = system_grants(secrets);
  if (layers.namespaces) {
    std::ranges::copy(user_list_grants(), std::back_inserter(system_));
  }
  if (layers.landlock_abi > 0) {
    system_rules_ = landlock_rules(system_);
    if (layers.namespaces) {
      system_rules_.push_back(own_processes_rule());
    }
  } else {
    // A mount cannot forbid opening /dev/zero for writing, and it then maps as shared memory that
    // no census counts.
    std::erase_if(system_, [](const Grant& grant) { return grant.path == "/dev/zero"; });
  }
  if (!layers.namespaces) {
    group_filter_ = group_filter(layers);
  }
  if (!layers.own_process_count()) {
    struct sysinfo machine {};
    sysinfo(&machine);
    other_threads_ = machine.procs;
  }
  // Two runners that drew overlapping ids would share process counts, hence the wide range.
  constexpr uid_t uid_range = 0x20000000;
  first_uid_ = lowest_bot_uid + std::random_device()() % uid_range;
}

const SyscallFilter& Sandbox::filter(Purpose purpose) const {
  const std::lock_guard lock(mutex_);
  SyscallFilter& filter = filters_[static_cast<std::size_t>(purpose)];
  if (filter.empty() && layers_.seccomp) {
    filter = inherited_filter(layers_, purpose);
  }
  return filter;
}

Sandbox::Lease Sandbox::lease() const {
  const std::lock_guard lock(mutex_);
  if (!layers_.namespaces && !scratch_on_disk_) {
    scratch_on_disk_.emplace(fs::temp_directory_path(), "snakeladder-scratch-");
  }
  const unsigned number = leases_++;
  if (layers_.namespaces && layers_.own_uid) {
    name_bot_user(first_uid_ + number);
  }
  const fs::path parent = scratch_on_disk_ ? scratch_on_disk_->path() : private_mounts_folder();
  return {layers_.own_uid ? first_uid_ + number : 0, parent / std::to_string(number)};
}

std::int64_t raise_descriptor_limit() {
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  constexpr rlim_t plenty = 1U << 20U;
  limit.rlim_cur = std::min(limit.rlim_max, plenty);
  setrlimit(RLIMIT_NOFILE, &limit);
  return static_cast<std::int64_t>(limit.rlim_cur);
}

}  // namespace snakeladder
