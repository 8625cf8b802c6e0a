#pragma once

#include <vector>

#include "runner/base/descriptor.hpp"

namespace snakeladder {

// The folders of this process's control groups that may hold a controller's files, such as "cpu":
// its own and all above, in cgroup v2 and v1. `root` stands for "/", for tests.
std::vector<fs::path> control_group_folders(std::string_view controller,
                                            const fs::path& root = "/");

// The machine's memory, or the tightest limit on it.
std::int64_t usable_memory_bytes(const fs::path& root = "/");

// The processors that the tightest quota is worth, rounded up. Nothing without a quota.
std::optional<int> processor_quota(const fs::path& root = "/");

}  // namespace snakeladder
