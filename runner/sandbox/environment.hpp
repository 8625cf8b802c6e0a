#pragma once

#include "runner/sandbox/keeper.hpp"
#include "runner/sandbox/launcher.hpp"

namespace snakeladder {

constexpr rlim_t stack_bytes = 8 << 20;
constexpr rlim_t descriptors_in_play = 256;
constexpr rlim_t most_queued_signals = 1024;  // each timer holds one

// A confined program sees nothing of the runner's environment. Of two variables with one name,
// the first is kept.
void complete_environment(std::vector<std::string>& variables, const Program& program,
                          const fs::path& scratch, bool confined);

// Runtimes size their heaps and their pools of threads by the machine, and put files in /tmp. These
// variables tell them of the sandbox instead.
void add_runtime_hints(std::vector<std::string>& variables, Purpose purpose,
                       const Allowance& allowance, const fs::path& scratch);
// Java acknowledges those variables with a line that starts so, at the top of its stderr.
constexpr std::string_view java_hints_notice = "Picked up JAVA_TOOL_OPTIONS: ";

// Memory is capped by watching what a bot really holds. The kernel's limit counts address space
// that may never be touched, such as thread stacks, so it is only a backstop for a runner that
// cannot look.
std::int64_t address_space_backstop(const Allowance& allowance);

// The hard limit that the runner was started with, which binds its bots too.
rlim_t inherited_limit(int resource);

std::vector<ResourceLimit> resource_limits(const Sandbox& sandbox, Purpose purpose,
                                           const Allowance& allowance);

// Gives the words in the form that exec takes. The result points into them.
std::vector<char*> null_terminated(const std::vector<std::string>& words);

}  // namespace snakeladder
