#pragma once

#include "runner/schedule/scheduler.hpp"

namespace snakeladder {

// A scenario, and the entrants of a table in rising order.
using TableKey = std::pair<ScenarioId, Entrants>;

inline TableKey key_of(const Group& group) {
  TableKey key(group.scenario, group.seats);
  std::ranges::sort(key.second);
  return key;
}

inline TableKey key_of(const MatchRecord& match) {
  TableKey key(match.scenario, Entrants(match.seats.size()));
  std::ranges::transform(match.seats, key.second.begin(), &SeatRecord::entrant);
  std::ranges::sort(key.second);
  return key;
}

}  // namespace snakeladder
