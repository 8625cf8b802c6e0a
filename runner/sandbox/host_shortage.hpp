#pragma once

#include "runner/sandbox/launcher.hpp"

namespace snakeladder {

// A bot that fails for want of something that it was promised has not lost. These functions tell
// such failures from the bot's own. They ask the kernel, since a bot can say what it likes.

// Starts counting. Call it before entering the namespaces, whose /proc hides the counters.
void watch_for_shortages();

// Whether the kernel has killed any process for lack of memory, or refused one because of a control
// group's limit, since the last call. The answer holds for a second, for the sake of other workers
// whose bots failed with it.
bool host_ran_out_of_memory();
bool host_ran_out_of_processes();

// Throws std::system_error if the runner was started with a hard limit below what a bot may use. A
// bot's failure cannot show whether such a limit caused it, since a bot can fail in any way it
// likes. So this is settled before play. `processor_time` is the most that one match allows.
void require_inherited_limits(const Allowance& allowance, std::chrono::milliseconds processor_time);

// Names the first hard limit that is below what a bot may use, as in "ulimit -v".
std::optional<std::string> low_inherited_limit(const Allowance& allowance,
                                               std::chrono::milliseconds processor_time);

// Names a limit of the shell's that may have caused an error of the runner's own, or gives "".
std::string hint_at_limit(std::string_view error);

// Lifts the soft limits that the runner was started with to the hard ones, for its bots' sake.
void lift_inherited_limits();

}  // namespace snakeladder
