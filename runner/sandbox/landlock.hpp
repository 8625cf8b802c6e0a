#pragma once

#include "runner/sandbox/grants.hpp"

namespace snakeladder {

// Gives the version of Landlock, or 0 if the kernel withholds it.
int landlock_abi();

// A grant with its path open, so that many rulesets can use it without a look-up.
struct LandlockRule {
  Descriptor fd;
  std::uint64_t rights = 0;
};

// Links and paths that have gone give no rule.
std::vector<LandlockRule> landlock_rules(const Grants& grants);

// Allows reading /proc, where runtimes such as .NET list their threads. Use it only for a /proc
// that hides others' processes.
LandlockRule own_processes_rule();

// Denies everything that this kernel's Landlock can deny, but for the rules that are added.
class Ruleset {
 public:
  explicit Ruleset(int abi);

  void allow(std::span<const LandlockRule> rules);
  void allow_writing_in(const Descriptor& folder);
  int fd() const { return fd_.get(); }

 private:
  void add(int fd, std::uint64_t rights);

  std::uint64_t handled_;
  Descriptor fd_;
};

}  // namespace snakeladder
