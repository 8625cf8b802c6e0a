#pragma once

#include "runner/cluster/merge_findings.hpp"

namespace snakeladder {

// Says how the files of a merge are related.
enum class Lineage : std::uint8_t {
  same_config,  // All were last run with the same bot versions and rank_by.
  output_leads  // The inputs were cut from the output's plan, which may have grown since.
};

// Sees what a merge has found before the result takes the output's place, and may refuse it by
// throwing.
using MergeReview = std::function<void(const MergeFindings&)>;

// Writes to `output` all that it and the inputs hold, and says what of the plan is missing. The
// result is made beside it and takes its place only when whole. Merges into one file take turns.
MergeFindings merge_databases(const fs::path& output, std::span<const fs::path> inputs,
                              Lineage lineage, const MergeReview& review = {});

}  // namespace snakeladder
