#pragma once

#include <vector>

#include "runner/base/descriptor.hpp"

namespace snakeladder {

// Returns the folders that may hold the files of a controller such as "cpu". They are those of this
// process's control group and of all above it, in cgroup v2 and v1. A test gives a `root` with
// made-up files.
std::vector<fs::path> control_group_folders(std::string_view controller,
                                            const fs::path& root = "/");

// Returns the machine's memory, or the tightest limit on it.
std::int64_t usable_memory_bytes(const fs::path& root = "/");

// Returns how many processors the tightest quota is worth, rounded up, if there is a quota.
std::optional<int> processor_quota(const fs::path& root = "/");

}  // namespace snakeladder
