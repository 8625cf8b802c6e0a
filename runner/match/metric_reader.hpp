#pragma once

#include <string>
#include <vector>

#include "runner/values/metric.hpp"

namespace snakeladder {

// Finds the lines such as `stat: depth=7 nodes=1200` in a bot's stderr. It skips all other lines.
class MetricReader {
 public:
  static constexpr std::size_t longest_line = 4096;
  static constexpr std::size_t longest_name = 40;

  // Takes the next bytes of the stream, which may be cut anywhere.
  void read(std::string_view text);
  // They come in the order of their first use. An unfinished last line is left out, since it may
  // have been cut short.
  const std::vector<Metric>& metrics() const { return metrics_; }
  // Gives the first word of a `stat:` line that could not be recorded.
  const std::string& skipped() const { return skipped_; }

 private:
  void read_line(std::string_view line);
  bool record(std::string_view name, double value);

  std::string unfinished_;
  std::string skipped_;
  std::vector<Metric> metrics_;
};

}  // namespace snakeladder
