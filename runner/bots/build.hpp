#pragma once

#include <stop_token>

#include "runner/match/contestant.hpp"
#include "runner/sandbox/toolchain.hpp"

namespace snakeladder {

struct BuildRequest {
  std::string command;  // for sh
  fs::path folder;      // The build may change only this.
  fs::path log;
  Grants grants;
  Boundaries boundaries;
  Limits limits;
  std::stop_token stop;  // A request to stop makes the build throw Interrupted.
};

// Throws BrokenBot, with the end of the log, if the build fails or passes a limit.
void run_build(const Sandbox& sandbox, const BuildRequest& request);

}  // namespace snakeladder
