#pragma once

#include "runner/base/table.hpp"
#include "runner/schedule/tune_scheduler.hpp"

namespace snakeladder {

// How a search stands. The terminal and the page both use its words.
struct TuneOutcome {
  // `start` has a value for each range, and `matches` are all that are stored.
  static TuneOutcome of(const TuneScheduler& scheduler, TuneRequest request, Params start,
                        std::int64_t matches);

  std::vector<ParamRange> ranges_at_edge() const;
  // Gives a row for each parameter, which says whether it mattered.
  Table effects_table(OutputFormat format) const;
  // These give any forfeits, and warn of values that are worse than the start.
  std::vector<std::string> remarks_on_gain() const;
  // Gives the reasons not to trust a search that is done.
  std::vector<std::string> doubts() const;

  TuneRequest request;
  bool is_done = false;
  Params start;
  Params best_guess;  // for the parameters that were varied
  TuneGain gain;
  ForfeitCount forfeits_in_search;
  std::int64_t matches = 0;
  std::vector<Effects::Effect> effects;  // by range
};

constexpr std::string_view unplayed_budget =
    "the budget is not played yet; the same command goes on from here";

}  // namespace snakeladder
