#include "runner/base/parallel.hpp"

#include <algorithm>
#include <atomic>
#include <future>

#include "runner/base/cores.hpp"

namespace snakeladder {

void for_each_in_parallel(std::size_t count, const std::function<void(std::size_t)>& work,
                          std::size_t most_threads) {
  std::atomic<std::size_t> next = 0;
  const auto take_turns = [&] {
    for (std::size_t at = next++; at < count; at = next++) {
      work(at);
    }
  };
  const auto threads = std::min({count, most_threads, static_cast<std::size_t>(default_workers())});
  std::vector<std::future<void>> helpers;
  while (helpers.size() + 1 < threads) {
    // If the host has no thread to give, the helper is deferred and finds nothing left to do.
    helpers.push_back(std::async(std::launch::async | std::launch::deferred, take_turns));
  }
  take_turns();
  for (std::future<void>& helper : helpers) {
    helper.get();
  }
}

}  // namespace snakeladder
