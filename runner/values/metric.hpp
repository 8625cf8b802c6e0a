#pragma once

#include <cstdint>
#include <string>

namespace snakeladder {

constexpr std::size_t most_metric_names = 32;

// One of a bot's own figures, over one match.
struct Metric {
  std::string name;
  std::int64_t count = 0;
  double mean = 0;
  double min = 0;
  double max = 0;
  double last = 0;

  bool operator==(const Metric&) const = default;
};

}  // namespace snakeladder
