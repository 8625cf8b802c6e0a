#pragma once

#include "runner/rating/fit.hpp"
#include "runner/schedule/contest.hpp"
#include "storage/database.hpp"

namespace snakeladder {

// Results to be ranked, from wherever they come.
struct Results {
  struct Seat {
    Placing placing;
    std::int64_t ferret_visits = 0;
    bool forfeited = false;
  };
  struct Match {
    std::int64_t group;
    std::size_t scenario;
    std::span<const Seat> seats;
    std::int64_t ended_ms = 0;  // since 1970; 0 if that is not known
  };
  using Visitor = std::function<void(const Match&)>;

  std::string source;
  std::vector<Entrant> entrants;
  // Gives the same matches each time, those of a group together.
  std::function<void(const Visitor&)> for_each_match;
  std::int64_t matches = 0;  // about how many, for showing progress
  Prior default_prior{};
  std::vector<std::string> scenarios{};  // their names; one may come twice
  MatchRanges ranges{};                  // of a database: see counted_matches
  // These have matches, but are no part of the overall rating.
  std::vector<std::string> removed_scenarios{};
  bool knows_forfeits = false;
  bool has_ladder = false;
  std::optional<ContestStandings> contest{};
  std::vector<std::string> notes{};

  // Says for each scenario whether it has this name. Without a name, all count that have not been
  // removed. Throws std::invalid_argument if none has the name.
  std::vector<bool> scenarios_named(const std::optional<std::string>& name) const;
  // Each once.
  std::vector<std::string> scenario_names() const;
};

// The database must outlive the result. With `until_ms`, only the matches that had ended by then.
Results results_in(const Database& database, const std::optional<RankBy>& rank_by,
                   std::int64_t until_ms = std::numeric_limits<std::int64_t>::max());

// Placed as stored, or else by `rank_by`. It lies in `seats`.
Results::Match result_of(const MatchRecord& match, const std::optional<RankBy>& rank_by,
                         std::vector<Results::Seat>& seats);

}  // namespace snakeladder
