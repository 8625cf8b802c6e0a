#pragma once

#include "runner/rating/fit.hpp"
#include "runner/schedule/contest.hpp"
#include "runner/stored/entrant_names.hpp"
#include "storage/database.hpp"

namespace snakeladder {

// The results that a ranking is made of. They come from a database or from a CSV.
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
  Registry registry;  // from a CSV it has only entrants
  // Gives the same matches each time, those of a group together.
  std::function<void(const Visitor&)> for_each_match;
  std::int64_t matches = 0;  // about how many, for showing progress
  Prior default_prior{};
  std::vector<std::string> scenarios{};  // their names; one may come twice
  // for_each_match keeps to the ranges of this. Its visitor must leave out the scenarios and bots.
  Counting counting{};
  bool knows_forfeits = false;
  bool has_ladder = false;
  std::optional<ContestStandings> contest{};
  std::vector<std::string> notes{};
  PreviousInStore previous_in_store{};  // empty for a CSV

  // Gives the entrants that a user's word stands for, the current one first.
  std::vector<EntrantId> find_entrants(std::string_view word) const {
    return entrants_named(registry, word, source, previous_in_store);
  }
  // Gives what counts if these bots are excluded too. With a `scenario`, only that one does, even
  // if it was removed. Throws std::invalid_argument for a name that is not there.
  Counting counting_for(const std::optional<std::string>& scenario,
                        std::span<const std::string> excluded) const;
  // Gives the name of each scenario once.
  std::vector<std::string> scenario_names() const;
};

inline bool counts(const Counting& counting, const Results::Match& match) {
  return counting.counts(static_cast<ScenarioId>(match.scenario), match.seats,
                         [](const Results::Seat& seat) { return seat.placing.entrant; });
}

// The database must outlive the result. With `until_ms`, it has only the matches that had ended by
// then.
Results results_in(const Database& database, const std::optional<RankBy>& rank_by,
                   std::int64_t until_ms = std::numeric_limits<std::int64_t>::max());

// The places are the stored ones, unless `rank_by` is given. The result points into `seats`.
Results::Match result_of(const MatchRecord& match, const std::optional<RankBy>& rank_by,
                         std::vector<Results::Seat>& seats);

}  // namespace snakeladder
