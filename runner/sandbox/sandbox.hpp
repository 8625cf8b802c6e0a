#pragma once

#include <atomic>
#include <mutex>

#include "runner/sandbox/landlock.hpp"
#include "runner/sandbox/low_descriptors.hpp"
#include "runner/sandbox/scratch.hpp"
#include "runner/sandbox/syscall_filter.hpp"

namespace snakeladder {

// What all of a runner's bots share: the layers, the system's files and the filters.
class Sandbox {
 public:
  // `secrets` are canonical paths that stay closed even if they lie in a system folder.
  Sandbox(const Layers& layers, std::span<const fs::path> secrets);

  const Layers& layers() const { return layers_; }
  const Grants& system() const { return system_; }
  std::span<const LandlockRule> system_rules() const { return system_rules_; }
  const SyscallFilter& filter(Purpose purpose) const;
  const SyscallFilter& filter_for_group() const { return group_filter_; }
  // The threads that the user has elsewhere, where bots must share a process count with them.
  int other_threads() const { return other_threads_; }

  LowDescriptors& low_descriptors() const { return low_descriptors_; }

  // A user id and a scratch folder that no other living bot has.
  struct Lease {
    uid_t uid;
    fs::path scratch;
  };
  Lease lease() const;
  int leases() const { return static_cast<int>(leases_.load()); }

 private:
  Layers layers_;
  Grants system_;
  std::vector<LandlockRule> system_rules_;
  SyscallFilter group_filter_;
  uid_t first_uid_ = 0;
  int other_threads_ = 0;

  mutable LowDescriptors low_descriptors_;
  mutable std::mutex mutex_;
  mutable std::array<SyscallFilter, 2> filters_;
  mutable std::optional<TemporaryFolder> scratch_on_disk_;
  mutable std::atomic<unsigned> leases_{0};
};

// Lifts the soft limit on open files to the hard one, and returns it.
std::int64_t raise_descriptor_limit();

}  // namespace snakeladder
