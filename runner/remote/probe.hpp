#pragma once

#include "runner/config/config.hpp"
#include "runner/remote/messages.hpp"

namespace snakeladder {

struct ProbedMachine {
  std::string name;
  std::optional<Hello> hello{};
  std::string fault{};  // why there is no hello
};

// Starts a worker on each of the named machines at once, hears what it says of itself, and ends it.
// No thread may have started.
std::vector<ProbedMachine> probe_machines(const Config& config, std::span<const std::string> names);

}  // namespace snakeladder
