#pragma once

#include "runner/match/match.hpp"
#include "storage/records.hpp"

namespace snakeladder {

// A match that is to be played.
struct Fixture {
  std::int64_t id = 0;
  std::int64_t round = 0;
  std::int64_t seed = 0;
  std::vector<const Contestant*> seats;
};

// The first match of a group. `command` is what schedules it.
Fixture first_of_group(std::int64_t group, std::int64_t round, std::vector<const Contestant*> table,
                       std::int64_t tournament_seed, std::string_view command);
// The match with this id, from any match of its group.
Fixture rotated(Fixture fixture, std::int64_t id);

MatchRecord record_of(const Fixture& fixture, MatchResult result, const RankBy& rank_by);

}  // namespace snakeladder
