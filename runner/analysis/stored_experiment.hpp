#pragma once

#include "runner/analysis/sweep_table.hpp"
#include "runner/analysis/tune_outcome.hpp"
#include "storage/database.hpp"

namespace snakeladder {

// A reader learns how a sweep or a search stands as the command itself does: it puts the stored
// matches through the scheduler again. That also works while the command plays, or after a kill.

// These give what the scheduler needs of the last call, beyond what its stage holds. `copies` is as
// in OpponentPool::Setup.
StoredSettings settings_of_sweep(std::size_t copies, std::int64_t rounds, Objective objective);
StoredSettings settings_of_search(std::size_t copies, const Params& start);

// Says how many bots at the start of a stage's roster are compared. The others are their opponents.
std::size_t candidates_in(const Database& database, const StageRecord& stage);

struct StoredSweep {
  Objective objective = Objective::score;
  std::vector<SweepRow> rows{};  // one for each candidate
  std::int64_t matches_left = 0;
};

// These two take the database's last stage. They give nothing for a file that lacks those settings.
// `names` says what to call each entrant.
std::optional<StoredSweep> stored_sweep_in(const Database& database, const StageRecord& stage,
                                           std::span<const std::string> names);
std::optional<TuneOutcome> stored_search_in(const Database& database, const StageRecord& stage);

}  // namespace snakeladder
