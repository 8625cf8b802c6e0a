#pragma once

#include "runner/analysis/boards.hpp"
#include "runner/analysis/comparisons.hpp"
#include "runner/analysis/deaths.hpp"
#include "runner/analysis/entries.hpp"
#include "runner/analysis/fairness.hpp"
#include "runner/analysis/outcomes.hpp"
#include "runner/analysis/profiles.hpp"
#include "runner/analysis/survival.hpp"
#include "runner/analysis/telling_losses.hpp"
#include "runner/stored/settings.hpp"

namespace snakeladder {

// The kinds of deaths need the replays, which take longer than all else. These spare some of them.
struct Shortcuts {
  std::optional<std::string> only_bot{};  // Nobody else's deaths are wanted.
  KnownKinds* known_kinds = nullptr;      // It is read, and added to.
  WantedTables tables{};
  std::optional<std::size_t> rows_of_own_figures{};  // No more than these are wanted.
};

// Gives the names of all tables that `stats` can print.
std::span<const std::string_view> statistics_table_names();

// Works out all that `stats` prints and the report draws, for one database or CSV. It reads the
// matches twice, in constant memory, and does not need the database after that.
class Statistics {
 public:
  Statistics(const Database& database, const RankOptions& options, const Shortcuts& shortcuts);
  // This gives only the tables that need nothing but places.
  Statistics(const Results& results, const RankOptions& options, const WantedTables& wanted = {});
  Statistics(const Statistics&) = delete;
  Statistics& operator=(const Statistics&) = delete;

  const Ranking& ranking() const { return comparisons_.ranking(); }
  const Counting& counting() const { return comparisons_.counting(); }
  const RankedBots& ranked() const { return comparisons_.ranked(); }
  const HeadToHead& head_to_head() const { return comparisons_.head_to_head(); }
  const Payoffs& payoffs() const { return comparisons_.payoffs(); }
  std::string note_on_zero_of_scenarios() const { return comparisons_.note_on_zero_of_scenarios(); }
  // These three need statistics of a database. The losses name their killers only after
  // find_killers(), which plays their replays.
  void find_killers(const Database& database);
  const TellingLosses& losses() const { return play_.value().losses; }
  const OwnFigures& own_figures() const { return play_.value().own_figures; }

  // Gives all wanted tables but the head-to-head one, which grows with the square of the bots.
  std::vector<NamedTable> tables(const PayoffRows& payoff_rows = {},
                                 const OwnFigures::Choice& own_figures_wanted = {}) const;
  // This includes the head-to-head table. With a `bot`, the tables have only that bot's rows.
  std::vector<NamedTable> tables_for(const std::optional<std::string>& bot,
                                     OutputFormat format) const;

 private:
  // These say how the bots play, which only a database can tell.
  struct Play {
    Play(const Database& database, const RankOptions& options, const RankedBots& ranked,
         const TournamentSettings& settings, std::optional<EntrantId> only,
         const Shortcuts& shortcuts);

    bool has_ladder = false;
    Survival survival;
    Fairness fairness;
    Profiles profiles;
    Deaths deaths;
    DecidedBy decided_by;
    OwnFigures own_figures;
    TellingLosses losses;
    Boards boards;
    Entries entries;
    std::vector<Ranking> by_single_keys;
  };

  Statistics(const Database& database, const Results& results, const RankOptions& options,
             const Shortcuts& shortcuts);
  EntrantId entrant_named(const std::string& bot) const;
  void add_tables_of(const Play& play, std::vector<NamedTable>& all) const;
  void add_if_wanted(std::vector<NamedTable>& all, const std::string& name,
                     const std::string& caption, const std::function<Table()>& make,
                     const std::string& note = {}) const;
  Table orders(const Play& play) const;

  std::string source_;
  Registry registry_;
  VersionInStore version_in_store_;
  WantedTables wanted_;
  Comparisons comparisons_;
  std::optional<Play> play_;
};

}  // namespace snakeladder
