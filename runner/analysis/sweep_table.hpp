#pragma once

#include "runner/base/table.hpp"
#include "runner/schedule/sweep_scheduler.hpp"

namespace snakeladder {

// This file words a sweep's result, for both the terminal and the page.

struct SweepRow {
  std::string bot;
  std::string version;
  Params params;
  Value part;  // its scenario or level; missing if all scenarios count
  SweepScheduler::Figures figures;
};

// The rows' parts get a column called `part_name`, or none if that is empty.
Table sweep_table(std::span<const SweepRow> rows, Objective objective, std::string_view part_name,
                  OutputFormat format);

// Says which candidate has the highest gain, and whether that is shown. There must be one row for
// each candidate.
std::string describe_best_candidate(std::span<const SweepRow> rows, Objective objective);

// Gives the reasons not to trust these rows.
std::vector<std::string> doubts_about_sweep(std::span<const SweepRow> rows, Objective objective);

std::string describe_unplayed_sweep(std::int64_t matches_left);

}  // namespace snakeladder
