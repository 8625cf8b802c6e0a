#pragma once

#include "runner/cli/parameters.hpp"
#include "runner/estimate/forecast.hpp"

namespace snakeladder {

// The options with which `run` and `ladder` say how long they would take.
struct EstimateOptions {
  // Declares --estimate and --cores.
  void declare(Parameters& parameters);
  // Refuses --cores without --estimate.
  void require_sense() const;
  // Prints the forecast, and returns the exit status.
  int print(const Forecast& forecast, OutputFormat format) const;

  bool is_wanted = false;
  std::optional<std::int64_t> cores;
};

}  // namespace snakeladder
