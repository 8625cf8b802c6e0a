#pragma once

#include "runner/process/keeper.hpp"
#include "runner/process/launcher.hpp"

namespace snakeladder {

// A confined program sees nothing of the runner's environment.
void complete_environment(std::vector<std::string>& variables, const Program& program,
                          const fs::path& scratch, bool confined);

std::vector<ResourceLimit> resource_limits(const Sandbox& sandbox, Purpose purpose,
                                           const Allowance& allowance);

// The form that exec takes.
std::vector<char*> null_terminated(const std::vector<std::string>& words);

}  // namespace snakeladder
