#pragma once

#include "runner/rating/fit.hpp"
#include "runner/schedule/contest.hpp"
#include "runner/stored/entrant_names.hpp"
#include "storage/database.hpp"

namespace snakeladder {

// Says which scenarios are to be read. Without words, those are the ones that count.
struct ScenarioChoice {
  std::vector<std::string> words{};  // as after --scenario
  bool is_exact = false;             // Each word is the whole name of one scenario.

  bool is_made() const { return !words.empty(); }
};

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
  std::vector<Scenario> boards{};        // the same with their settings; empty for a CSV
  // for_each_match keeps to the ranges of this. Its visitor must leave out the scenarios and bots.
  Counting counting{};
  bool knows_forfeits = false;
  bool has_ladder = false;
  bool is_experiment = false;
  std::optional<ContestStandings> contest{};
  std::vector<std::string> notes{};
  VersionInStore version_in_store{};  // empty for a CSV

  // Gives the entrants that a user's word stands for, the current one first.
  std::vector<EntrantId> find_entrants(std::string_view word) const {
    return entrants_named(registry, word, source, version_in_store);
  }
  // Gives what counts if these bots are excluded too. If scenarios are chosen, only those do, even
  // if they were removed. Throws std::invalid_argument for a name that is not there.
  Counting counting_for(const ScenarioChoice& choice, std::span<const std::string> excluded) const;
  // Gives the name of each scenario once.
  std::vector<std::string> scenario_names() const;
  // Gives the names of the chosen scenarios. A word stands for removed ones only if it fits none
  // that counts.
  std::vector<std::string> scenarios_chosen(const ScenarioChoice& choice) const;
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
