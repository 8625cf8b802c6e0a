#pragma once

#include <optional>
#include <string>
#include <vector>

#include "runner/analysis/head_to_head.hpp"
#include "runner/analysis/wanted_tables.hpp"
#include "runner/rating/table_scores.hpp"

namespace snakeladder {

// Says which rows of the tables `payoffs` and `invasion` are wanted. The default suits the page.
struct PayoffRows {
  static PayoffRows printed_as(OutputFormat format, const WantedTables& tables,
                               std::optional<std::size_t> bot);

  std::optional<std::size_t> bot{};
  std::size_t most = 5000;
  // People are spared the columns `players` and `scenario` where all rows have the same.
  bool for_people = false;
};

// Sums up how each bot does at each lineup. Call look_for_copies() for each match that counts. Once
// the bots are ranked, call add() for each, and then close_group().
class Payoffs {
 public:
  // Without copies the scores tell neither invasions nor an equilibrium, and a large field has
  // millions of them. So they are then given up beyond this number, unless one of the two tables is
  // asked for alone.
  static constexpr std::size_t most_scores_without_copies = 1000;

  Payoffs(const RankedBots& ranked, const Results& results, const WantedTables& tables);

  void look_for_copies(const Results::Match& match);
  void add(const Results::Match& match);
  void close_group() { scores_.close_group(); }

  bool has_copies() const { return has_copies_; }
  // The bots are numbered by rank, and the scenarios as scenario_name() knows them.
  const TableScores& scores() const { return scores_; }
  const std::string& scenario_name(std::size_t scenario) const { return names_[scenario]; }

  // Its columns are bot, opponents (as in "6 greedy + 1 hunter"), score with its interval, matches,
  // groups, players and scenario. If there are too many rows, it keeps the lineups of fewest bots.
  NamedTable table(const PayoffRows& wanted) const;
  // Its columns are resident, invader, score with its interval, matches, groups, p_adjusted,
  // invades, players and scenario. If there are too many rows, it keeps the best ranked residents.
  NamedTable invasion(const PayoffRows& wanted) const;

 private:
  // This points to one bot's score at one lineup.
  struct Entry {
    const TableScores::Setting* setting;
    const Lineup* lineup;
    const PlayedLineup* played;
    std::size_t member;

    std::size_t bot() const { return (*lineup)[member].first; }
    const LineupScore& score() const { return played->members[member]; }
    // These two are for an invader. The chance allows for this many tests (Bonferroni).
    std::size_t resident() const { return (*lineup)[1 - member].first; }
    double adjusted_chance(std::size_t tests) const;
  };

  std::vector<Entry> entries() const;
  std::string describe(const Lineup& lineup) const;
  std::string describe_holders(const std::vector<Entry>& invaders) const;
  void finish(NamedTable& result, const std::vector<Entry>& shown, std::size_t all,
              const PayoffRows& wanted) const;

  const RankedBots& ranked_;
  std::vector<std::string> names_;
  // Scenarios of one name are one scenario. This gives the position of each id's name.
  std::vector<std::size_t> name_of_id_;
  bool is_wanted_;
  bool may_give_up_;
  bool has_copies_ = false;
  bool has_given_up_ = false;
  // For each entrant, this has the number of the last match in which it was seen.
  std::vector<std::int64_t> last_seen_;
  std::int64_t matches_seen_ = 0;
  std::vector<Placing> placings_;
  TableScores scores_;
};

}  // namespace snakeladder
