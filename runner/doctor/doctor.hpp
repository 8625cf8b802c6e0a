#pragma once

#include <cstdint>

#include "runner/sandbox/layers.hpp"

namespace snakeladder {

struct Diagnosis {
  enum class Result : std::uint8_t {
    holds,
    missing,
    untested  // The attempt fails here even without a sandbox, so its failure shows nothing.
  };

  Layers layers;
  double speed = 0;  // with all cores at work
  std::vector<std::pair<std::string, Result>> protections;
};

// Tries each protection with a real bot, first without the sandbox and then in it, on files and
// sockets of its own. It enters the sandbox, so call it before any thread starts.
Diagnosis diagnose();

}  // namespace snakeladder
