#pragma once

#include "runner/sandbox/launcher.hpp"

namespace snakeladder {

// A bot that fails for want of something that it was promised has not lost. These tell such
// failures from its own.

// Starts counting. Call it before entering the namespaces, whose /proc hides the counters.
void watch_for_shortages();

// Whether the kernel has killed any process for lack of memory, or refused one because of a control
// group's limit, since the last call. The answer holds for a second, for the sake of other workers
// whose bots failed with it.
bool host_ran_out_of_memory();
bool host_ran_out_of_processes();

// What a program's last words on stderr say that it was refused.
struct Complaints {
  explicit Complaints(std::string_view errors);

  bool memory;
  bool process;
  bool disk;
  bool file_size;
  bool descriptors;
};

// A hard limit that the runner was started with, and that is below what a bot may use.
struct LowLimit {
  std::string name;  // such as "ulimit -v"
  bool fits_the_failure;
};
// One that fits how the program failed, if there is one.
std::optional<LowLimit> low_inherited_limit(const Allowance& allowance, const Ending& ending,
                                            const Complaints& complaints);

// For an error of the runner's own: names a limit of the shell's that may be its cause, or is
// empty.
std::string hint_at_limit(std::string_view error);

// Lifts the soft limits that the runner was started with to the hard ones, for its bots' sake.
void lift_inherited_limits();

}  // namespace snakeladder
