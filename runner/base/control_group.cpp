#include "runner/base/control_group.hpp"

#include <unistd.h>

#include <algorithm>

#include "runner/base/strings.hpp"

namespace snakeladder {

std::vector<fs::path> control_group_folders(std::string_view controller, const fs::path& root) {
  std::vector<fs::path> folders;
  const std::string groups = read_if_present((root / "proc/self/cgroup").c_str()).value_or("");
  // Each line is NUMBER:CONTROLLERS:PATH, without controllers in v2.
  for (const std::string_view line : split(groups, '\n')) {
    const auto fields = split(line, ':');
    if (fields.size() < 3 ||
        (!fields[1].empty() && std::ranges::count(split(fields[1], ','), controller) == 0)) {
      continue;
    }
    // In a container the path may be the host's, and the group be mounted at the top.
    folders.push_back(root / "sys/fs/cgroup" / (fields[1].empty() ? "" : controller));
    for (const fs::path& part :
         fs::path(line.substr(fields[2].data() - line.data())).relative_path()) {
      folders.push_back(folders.back() / part);
    }
  }
  return folders;
}

std::optional<int> processor_quota(const fs::path& root) {
  std::optional<int> least;
  for (const fs::path& folder : control_group_folders("cpu", root)) {
    const auto text_of = [&](const char* name) {
      return std::string(trimmed(read_if_present((folder / name).c_str()).value_or("")));
    };
    // Version 2 has the quota and its period in one file, and version 1 in two.
    std::string limit = text_of("cpu.max");
    if (limit.empty()) {
      limit = text_of("cpu.cfs_quota_us") + ' ' + text_of("cpu.cfs_period_us");
    }
    const auto words = split(limit, ' ');
    const std::int64_t quota = words.size() == 2 ? parse_integer(words[0]).value_or(0) : 0;
    const std::int64_t period = words.size() == 2 ? parse_integer(words[1]).value_or(0) : 0;
    if (quota > 0 && period > 0) {
      const auto cores =
          static_cast<int>(std::min<std::int64_t>((quota + period - 1) / period, 1 << 20));
      least = std::min(least.value_or(cores), cores);
    }
  }
  return least;
}

std::int64_t usable_memory_bytes(const fs::path& root) {
  std::int64_t bytes = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
  for (const fs::path& folder : control_group_folders("memory", root)) {
    for (const char* name : {"memory.max", "memory.limit_in_bytes"}) {
      const std::string text = read_if_present((folder / name).c_str()).value_or("");
      bytes = std::min(bytes, parse_integer(trimmed(text)).value_or(bytes));
    }
  }
  return bytes;
}

}  // namespace snakeladder
