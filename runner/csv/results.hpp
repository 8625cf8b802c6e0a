#pragma once

#include "runner/analysis/results.hpp"
#include "runner/csv/options.hpp"

namespace snakeladder {

// Reads results from a CSV as people save it, its rows in any order. Throws std::invalid_argument
// with the line and the cause, here or when the matches are visited.
Results results_in_csv(const fs::path& file, const CsvOptions& options = {});

}  // namespace snakeladder
