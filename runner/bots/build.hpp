#pragma once

#include <stop_token>

#include "runner/match/contestant.hpp"
#include "runner/sandbox/toolchain.hpp"

namespace snakeladder {

struct BuildRequest {
  std::string command;  // for sh
  fs::path folder;      // the only one that it may change
  fs::path log;
  Grants grants;
  Boundaries boundaries;
  Limits limits;
  std::stop_token stop;  // makes it throw Interrupted
};

// Throws BrokenBot, with the end of the log, if it fails or passes a limit.
void run_build(const Sandbox& sandbox, const BuildRequest& request);

}  // namespace snakeladder
