#pragma once

#include <stop_token>

#include "runner/bots/build_log.hpp"
#include "runner/bots/manifest.hpp"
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

// Its message quotes the log from the first error on, or else the log's end.
struct FailedBuild : BrokenBot {
  FailedBuild(const std::string& message, std::string whole_log)
      : BrokenBot(message), log(std::move(whole_log)) {}

  std::string log;
};

// Throws FailedBuild if the build fails or passes a limit, and BrokenBot if it leaves bad files.
void run_build(const Sandbox& sandbox, const BuildRequest& request);

}  // namespace snakeladder
