#pragma once

#include "runner/base/table.hpp"

namespace snakeladder {

struct BenchOptions {
  double seconds = 2;  // about how long each timed run lasts
  int repeats = 3;     // of each pair of runs; the pair with the median ratio is shown
  bool full = false;   // with the rows that need a database of a million matches
};

// Each row has a figure of the product's, what it is compared with, their ratio and its target.
Table run_benchmarks(const BenchOptions& options);

}  // namespace snakeladder
