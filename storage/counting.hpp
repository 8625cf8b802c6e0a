#pragma once

#include <algorithm>
#include <set>
#include <span>

#include "storage/records.hpp"

namespace snakeladder {

// Match ids from `first` up to, but not including, `end`.
struct MatchRange {
  MatchId first{0};
  MatchId end{id_limit};

  bool operator==(const MatchRange&) const = default;
};

// A stage has the ids up to those of the next stage. `stride` is Database::stride().
inline MatchRange match_ids_of_stage(std::span<const StageRecord> stages, std::size_t at,
                                     int stride) {
  MatchRange range{first_match_of(GroupId{stages[at].first_group}, stride)};
  if (at + 1 < stages.size()) {
    range.end = first_match_of(GroupId{stages[at + 1].first_group}, stride);
  }
  return range;
}

// The ranges are in rising order, and do not overlap.
using MatchRanges = std::vector<MatchRange>;

inline bool contains(const MatchRanges& ranges, MatchId id) {
  return std::ranges::any_of(ranges,
                             [&](MatchRange range) { return id >= range.first && id < range.end; });
}

// Says which matches count. Rankings, statistics, exports, pages, the ladder and the SQL views all
// go by one of these. By default every match counts.
struct Counting {
  MatchRanges ranges{MatchRange()};
  std::set<ScenarioId> scenarios_left_out{};
  // A match that one of these played in is left out whole, since at a table of any size it has
  // blocked, killed or spared the others.
  std::set<EntrantId> entrants_left_out{};

  bool leaves_out(ScenarioId scenario) const { return scenarios_left_out.contains(scenario); }
  bool leaves_out(EntrantId entrant) const { return entrants_left_out.contains(entrant); }

  // This is for a match that is known to lie in the ranges. `entrant_of` gives a seat's entrant.
  bool counts(ScenarioId scenario, const auto& seats, auto entrant_of) const {
    return !leaves_out(scenario) && std::ranges::none_of(seats, [&](const auto& seat) {
      return leaves_out(static_cast<EntrantId>(entrant_of(seat)));
    });
  }
  bool counts(const MatchRecord& match) const {
    return contains(ranges, match.id) &&
           counts(match.scenario, match.seats, [](const SeatRecord& seat) { return seat.entrant; });
  }

  bool operator==(const Counting&) const = default;
};

}  // namespace snakeladder
