#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace snakeladder {

using Settings = std::map<std::string, std::string, std::less<>>;

// One version of one bot. Ids count from 0 without gaps, so they serve as indices.
struct Entrant {
  std::int64_t id = 0;
  std::string name;
  std::string version;
  bool listed = false;  // in the config as it was last run
};

// A stretch of the plan. docs/architecture.md says how it gives each match its id.
struct StageRecord {
  std::string kind;
  std::int64_t first_group = 0;
  std::int64_t first_round = 0;
  std::int64_t end_round = 0;
  std::vector<std::int64_t> roster;

  bool operator==(const StageRecord&) const = default;
};

struct SeatRecord {
  std::int64_t entrant = 0;
  int place = 0;
  int length = 0;
  int peak_length = 0;
  int apples = 0;
  int kills = 0;
  int ferret_visits = 0;
  int sprints = 0;
  int crossings = 0;
  int death = 0;    // 0 for a survivor
  int died_at = 0;  // likewise
  std::int64_t cpu_us = 0;

  // NOLINTNEXTLINE(modernize-use-nullptr): the 0 is the compiler's own.
  auto operator<=>(const SeatRecord&) const = default;
};

// One example of a bot's forfeits by one cause.
struct ForfeitNote {
  std::int64_t entrant = 0;
  int death = 0;
  std::int64_t match_id = 0;
  std::string how;
  std::string errors;
};

struct MatchRecord {
  std::int64_t id = 0;
  std::int64_t round = 0;
  std::int64_t seed = 0;
  int ticks = 0;
  std::vector<SeatRecord> seats;
  std::string replay;
  // These two go into sums and examples, and are not read back with the match.
  std::vector<int> ferret_trail;  // each cell as y * width + x
  std::vector<ForfeitNote> forfeits;

  // A group has as many matches as a match has seats.
  std::int64_t group() const { return id / static_cast<std::int64_t>(seats.size()); }
};

struct RatingPoint {
  std::int64_t matches = 0;
  std::int64_t entrant = 0;
  std::int64_t unix_time = 0;
  double elo = 0;
};

}  // namespace snakeladder
