#pragma once

#include "runner/schedule/sprt_tally.hpp"
#include "storage/database.hpp"

namespace snakeladder {

// A sequential test, as its database holds it.
struct StoredSprt {
  Hypotheses hypotheses;
  SprtTally tally;
  Scenario scenario;
  std::vector<Entrant> opponents;  // It is empty if the two sides met each other.
  int move_ms = 0;
};

// `stage` is the test's. Gives nothing if the hypotheses are not stored.
std::optional<StoredSprt> stored_sprt_in(const Database& database, const StageRecord& stage);

}  // namespace snakeladder
