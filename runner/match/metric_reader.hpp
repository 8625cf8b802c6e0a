#pragma once

#include <string>
#include <vector>

#include "runner/values/metric.hpp"

namespace snakeladder {

// Finds the lines such as `stat: depth=7 nodes=1200` in a bot's stderr. It skips whatever else.
class MetricReader {
 public:
  static constexpr std::size_t longest_line = 4096;
  static constexpr std::size_t longest_name = 40;

  // The next bytes of the stream, cut anywhere.
  void read(std::string_view text);
  // In the order of their first use. A last line without its end is left out: it may be cut short.
  const std::vector<Metric>& metrics() const { return metrics_; }
  // The first word of such a line that gave no figure.
  const std::string& skipped() const { return skipped_; }

 private:
  void read_line(std::string_view line);
  bool record(std::string_view name, double value);

  std::string unfinished_;
  std::string skipped_;
  std::vector<Metric> metrics_;
};

}  // namespace snakeladder
