#pragma once

#include "runner/rating/fit.hpp"
#include "storage/database.hpp"

namespace snakeladder {

// Results to be ranked, from wherever they come.
struct Results {
  struct Seat {
    Placing placing;
    std::int64_t ferret_visits = 0;
  };
  using Visitor = std::function<void(std::int64_t group, std::span<const Seat> seats)>;

  std::string source;
  std::vector<Entrant> entrants;
  // Gives the same matches each time, those of a group together.
  std::function<void(const Visitor&)> for_each_match;
  std::int64_t matches = 0;  // about how many, for showing progress
  Prior default_prior{};
};

// The database must outlive the result. With `until_ms`, only the matches that had ended by then.
Results results_in(const Database& database, const std::optional<RankBy>& rank_by,
                   std::int64_t until_ms = std::numeric_limits<std::int64_t>::max());

// Fills `seats` with the match's, placed as stored or else by `rank_by`.
void seats_of(const MatchRecord& match, const std::optional<RankBy>& rank_by,
              std::vector<Results::Seat>& seats);

}  // namespace snakeladder
