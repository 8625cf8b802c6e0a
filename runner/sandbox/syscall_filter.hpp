#pragma once

#include <linux/filter.h>

#include <cstdint>
#include <vector>

#include "runner/sandbox/layers.hpp"

namespace snakeladder {

enum class Purpose : std::uint8_t { play, build };

using SyscallFilter = std::vector<sock_filter>;

// These install a filter on the calling process, so they are for a forked trial only.
bool can_filter_syscalls();
// Whether a filter can leave a call to a keeper's judgement. Some containers have taken the one
// listener that a process can have.
bool can_judge_syscalls();

// Whether a process gets a root folder of its own that holds only what it was granted. That costs
// a millisecond, so matches do without it where Landlock and seccomp guard the files. A build
// needs chmod, which Landlock does not confine.
bool uses_private_root(const Layers& layers, Purpose purpose);

// The list of allowed system calls. Loading a filter takes as long as starting a process, so a
// spawning thread loads it once and keepers and bots inherit it. It therefore allows what a keeper
// needs, which is of no use to a process without capabilities.
SyscallFilter inherited_filter(const Layers& layers, Purpose purpose);

// Stands for the bot's process id in group_filter, until the bot knows it.
constexpr std::uint32_t own_pid_placeholder = 0x7f5e1f00;

// Each bot that has no pid namespace adds this filter. It keeps all of the bot in one process
// group. Where nothing else does, it also stops the bot from signalling other processes.
SyscallFilter group_filter(const Layers& layers);

// Applies a filter to the calling thread, and to all that it starts.
void load_filter(const SyscallFilter& filter);

}  // namespace snakeladder
