#pragma once

#include <span>
#include <vector>

namespace snakeladder {

// Returns the processors that this process was started with.
const std::vector<int>& usable_cores();

// Gives one worker for each usable processor, or as many as Slurm or a control group's quota
// allows.
int default_workers();

// Returns a worker's own processors, which its bots inherit. Shares do not overlap and together
// cover the machine, so bots think at the same time whenever there are processors to spare. An
// empty share means any processor. It is given when there are more workers than processors, or
// when other programs may have a right to the processors too.
std::span<const int> core_share(int worker, int workers);

// Binds the calling thread to these processors, or frees it if there are none. On a single one
// it also stops preempting on wake-up, so a board and its answer cost one switch each.
void run_on(std::span<const int> cores);

}  // namespace snakeladder
