#pragma once

#include <vector>

#include "runner/base/descriptor.hpp"

namespace snakeladder {

// A command that runs outside the sandbox. It is ended when this object goes, and also when the
// runner dies, however that happens.
struct OutsideCommand {
  // Closes its input, which asks it to end. If it lingers it gets SIGTERM, and later SIGKILL.
  void ask_to_end();
  // Gives its exit status, as a shell would, once it has ended. `lifeline` is then readable.
  int status() const;

  Descriptor input;
  Descriptor output;
  Descriptor errors;
  Descriptor lifeline;
};

// Starts commands such as ssh and srun, which need the network and the user's own files.
//
// The runner gives those up when it enters the sandbox's namespaces. So this object must be made
// before that, and before any thread starts. It forks a process that stays outside. For each
// command that process forks a minder, which starts the command and ends it once its lifeline is
// closed.
class Outside {
 public:
  // Commands will run in this folder.
  explicit Outside(const fs::path& folder);

  // Any thread may call it. A program that cannot be run says so, and has the status 127.
  OutsideCommand start(const std::vector<std::string>& words) const;

 private:
  Descriptor requests_;
};

}  // namespace snakeladder
