#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

namespace snakeladder {

// A bot with fewer groups than this is provisional. It is a fifth of the median, but at most 20.
// `groups` are those of the listed bots that have played.
inline double groups_to_be_established(std::vector<std::int64_t> groups) {
  if (groups.empty()) {
    return 0;
  }
  std::ranges::sort(groups);
  const auto median = double(groups[groups.size() / 2] + groups[(groups.size() - 1) / 2]) / 2;
  return std::min(20.0, median / 5);
}

}  // namespace snakeladder
