#pragma once

#include "engine/score.hpp"
#include "runner/rating/fit.hpp"
#include "runner/text/table.hpp"
#include "storage/database.hpp"

namespace snakeladder {

struct RankOptions {
  std::optional<RankBy> rank_by{};
  std::optional<std::pair<std::string, double>> anchor{};
  std::optional<Prior> prior{};
  bool all = false;
  std::vector<std::string> excluded{};
};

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
  Prior default_prior{};
};

// The database must outlive the result.
Results results_in(const Database& database, const std::optional<RankBy>& rank_by);

struct Standing {
  Entrant entrant;
  std::string label;      // its name, with its version if another listed bot has that name
  std::int64_t rank = 0;  // 0: unranked, for want of matches
  double elo = 0;
  double error = 0;
  std::int64_t matches = 0;
  std::int64_t wins = 0;
  std::int64_t draws = 0;
  std::int64_t ferret_visits = 0;
};

struct Ranking {
  std::vector<Standing> standings;  // of the listed bots, best first
  std::vector<double> elos;         // of all entrants, by id
  double prior_deviation = 0;
  std::int64_t matches = 0;
  std::vector<std::string> notes;  // what a reader must know to read it rightly

  Table table() const;
};

Ranking rank(const Results& results, const RankOptions& options);
Ranking rank(const Database& database, const RankOptions& options);

// The table on standard output, the notes on standard error.
void print_ranking(const Ranking& ranking, OutputFormat format);

// The entrants that NAME or NAME@VERSION stands for, the listed ones first. Throws
// std::invalid_argument if there is none.
std::vector<std::size_t> entrants_named(std::span<const Entrant> entrants, std::string_view word,
                                        std::string_view source);

}  // namespace snakeladder
