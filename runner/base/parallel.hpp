#pragma once

#include <functional>

namespace snakeladder {

// Calls work(0) to work(count - 1), started in that order, on the calling thread and on up to one
// more for each further core, but no more than `most_threads` in all. Rethrows a failure.
void for_each_in_parallel(std::size_t count, const std::function<void(std::size_t)>& work,
                          std::size_t most_threads = 64);

}  // namespace snakeladder
