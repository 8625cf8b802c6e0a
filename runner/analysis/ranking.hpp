#pragma once

#include "runner/analysis/news.hpp"
#include "runner/analysis/results.hpp"
#include "runner/base/table.hpp"
#include "runner/rating/best_bots.hpp"
#include "runner/rating/estimate.hpp"
#include "runner/rating/intervals.hpp"
#include "runner/rating/spread.hpp"

namespace snakeladder {

struct RankOptions {
  std::optional<RankBy> rank_by{};
  std::optional<std::pair<std::string, double>> anchor{};
  std::optional<Prior> prior{};
  bool all = false;
  std::vector<std::string> excluded{};
  ScenarioChoice scenarios{};
  // Without gaps there are no ranges of ranks and no errors of leads.
  Intervals::Scope scope = Intervals::Scope::ratings_and_gaps;
  // Lists each bot with the version that played last, in place of its current one.
  bool lists_last_played = false;
  // This is a fit of nearly the same results. Unless it is empty, the new fit starts there and
  // keeps its prior.
  const Fit* earlier_fit = nullptr;
  // A ladder's --top claims that some bots are the best. The ranking says how doubtful that is.
  std::optional<BestBots> claim{};
  bool measures_spread = false;
};

inline Value rank_or_missing(std::int64_t rank) { return rank > 0 ? Value(rank) : Value(); }

struct Standing {
  Entrant entrant;
  std::string label;      // its name, with its version if another listed bot has that name
  std::int64_t rank = 0;  // 0 for a reference, and for a bot that is not rated
  double elo = 0;
  double error = 0;  // with a bound, the distance to it
  Bound bound = Bound::none;
  double error_in_tier = 0;  // see Intervals
  std::int64_t matches = 0;
  std::int64_t wins = 0;
  std::int64_t draws = 0;
  std::int64_t forfeits = 0;
  std::int64_t ferret_visits = 0;
  RankRange range{};
  bool provisional = false;
  std::string failure{};  // why the bot's latest files cannot play

  struct Lead {
    double elo;
    double error;
    Bound bound;
  };
  std::optional<Lead> lead{};  // over the next bot that has a rank

  struct Earlier {
    std::int64_t rank;
    double elo;
    double change_error = 0;  // that of the difference from the present rating
    bool has_moved = false;   // That difference passes its error.
  };
  std::optional<Earlier> before{};
  std::optional<ContestStandings::Achievement> place{};

  // This is the version that played before it, if that has matches which count.
  std::optional<EntrantId> old_version{};
  bool is_linked_to_old = false;  // by a chain of matches, without which no lead means anything
  std::optional<Lead> lead_over_old{};

  // A bot is rated once it has played. A bye also earns a place, with the prior's rating.
  bool is_rated() const { return matches > 0 || (place && place->points > 0); }
  // Gives the ranking's column `status`.
  std::string_view status() const;
  // Gives the rating with its interval, whose open end is infinite if it has a bound.
  Estimate estimate() const;
};

struct Ranking {
  std::vector<Standing> standings;   // of the listed bots: best first, but provisional ones last
  std::vector<double> elos;          // of all entrants, by id
  std::vector<std::int64_t> played;  // the matches of all entrants, by id
  Fit fit;
  Centre centre;
  double dispersion = 1;  // see Intervals
  double doubt = 1;       // of the options' claim; see Doubt::share
  Spread spread{};        // of the established bots, if the options ask for it
  std::int64_t matches = 0;
  std::size_t largest_table = 0;
  bool knows_forfeits = false;
  bool is_of_experiment = false;  // Then its order answers nobody's question.
  bool looks_back = false;
  std::vector<News> news{};                   // of the time that it looks back over
  std::optional<ContestStandings> contest{};  // if the order is a contest's
  // This says what to call each entrant, by id. A listed one is called by its label.
  std::vector<std::string> names{};
  std::vector<std::string> notes;  // what a reader must know to read it rightly

  // With a `scenario`, each row has it in a column.
  Table table(const std::optional<std::string>& scenario = {}) const;
  // This has fewer columns, to fit a terminal.
  Table table_for_people() const;
  // Gives the reasons for disqualifications and statuses, whether edits helped, the news, and a
  // contest's bracket or rounds.
  std::vector<std::string> lines_below_table() const;
};

// Gives a ranking for each of the ways, all from the same two readings of the matches.
std::vector<Ranking> rank_each(const Results& results, std::span<const RankOptions> ways);
Ranking rank(const Results& results, const RankOptions& options);
Ranking rank(const Database& database, const RankOptions& options);

// The table goes to standard output, and the notes to standard error.
void print_ranking(const Ranking& ranking, OutputFormat format);
// Prints the rankings of several scenarios as one table. Scenarios without matches are left out.
void print_rankings(std::span<const std::string> scenarios, std::span<const Ranking> rankings,
                    OutputFormat format);

}  // namespace snakeladder
