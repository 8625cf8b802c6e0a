#pragma once

#include <optional>

#include "runner/base/descriptor.hpp"

namespace snakeladder {

// Plays the matches that arrive on standard input, `slots` at a time, until that ends or falls
// silent. It enters the sandbox, so no thread may have started.
void work_for_runner(int slots, const std::optional<fs::path>& cache_folder);

}  // namespace snakeladder
