// Says how long play would take, and stores nothing. That has three steps:
//
// 1. A rehearsal of the scheduler finds out which tables would be played.
// 2. A pilot plays some of those, and shows how long matches take and how they end.
// 3. More rehearsals play to the end with such matches. The forecast is their median.
#pragma once

#include "runner/rating/goal.hpp"
#include "runner/tournament/driver.hpp"
#include "runner/tournament/preview.hpp"

namespace snakeladder {

// All three figures are infinite if a ladder's goal is out of reach.
struct Forecast {
  double matches = 0;
  double core_seconds = 0;
  double seconds = 0;
};

struct ForecastRequest {
  const Preview& preview;
  const Sandbox& sandbox;
  RunLimits limits;
  // The forecast is for so many cores, each as fast and as busy as one of this machine's. Without
  // this, it is for this machine.
  std::optional<std::int64_t> cores;
};

// These say on standard error what a forecast rests on. They throw Interrupted if the user stops
// them.
Forecast forecast_run(const ForecastRequest& request, Shard shard);
Forecast forecast_ladder(const ForecastRequest& request, const Goal& goal);

}  // namespace snakeladder
