#pragma once

#include "runner/sandbox/launcher.hpp"

namespace snakeladder {

// Follows all that a kept bot can run out of, so that it is restarted before it does.
class LeakWatch {
 public:
  // The census must just have measured the bot's memory, which came to `bytes_held`.
  void measure(const Child& child, const Census& census, const Allowance& allowance,
               std::int64_t bytes_held);

  // Whether it still has half of each thing that it had to spare when it was first measured.
  bool has_room_left() const;
  // Whether it held more of anything at the last measure than at the one before.
  bool has_grown() const { return has_grown_; }

 private:
  struct Gauge {
    std::int64_t used = 0;
    std::int64_t limit = 0;
  };

  std::vector<Gauge> gauges_;
  std::vector<std::int64_t> least_used_;  // for each gauge
  bool has_grown_ = false;
  Census::Footprint footprint_;
  std::int64_t mappings_ = 0;
  std::int64_t working_bytes_ = 0;  // the most that it has taken for a while and given back
};

}  // namespace snakeladder
