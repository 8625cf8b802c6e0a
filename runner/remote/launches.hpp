#pragma once

#include "runner/config/config.hpp"
#include "runner/remote/outside.hpp"

namespace snakeladder {

// How one worker is started.
struct Launch {
  std::string name;  // such as lab/lab1 or cluster/3
  std::vector<std::string> command;
  // A job may wait in a queue for any time, but ssh should get through or fail.
  bool may_queue = true;
};

// Gives the launches for the machines with these names, other than `local`. Throws
// std::invalid_argument for a name that the config lacks.
std::vector<Launch> launches_for(const Config& config, std::span<const std::string> names);

// The machines that --on names, and the means to reach them.
struct ChosenMachines {
  Config config;
  bool includes_local = false;
  std::vector<Launch> launches;
  Outside outside;
};

// Returns null if only this machine is to play. Call it before the sandbox is entered: see Outside.
std::shared_ptr<const ChosenMachines> choose_machines(const Config& config,
                                                      std::span<const std::string> names);

}  // namespace snakeladder
