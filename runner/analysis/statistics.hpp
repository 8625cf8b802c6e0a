#pragma once

#include "runner/analysis/comparisons.hpp"
#include "runner/analysis/fairness.hpp"
#include "runner/analysis/outcomes.hpp"
#include "runner/analysis/profiles.hpp"
#include "runner/analysis/survival.hpp"
#include "runner/analysis/telling_losses.hpp"
#include "runner/stored/settings.hpp"

namespace snakeladder {

// Works out all that `stats` prints and the report draws, for one database or CSV. It reads the
// matches twice, in constant memory, and does not need the database after that.
class Statistics {
 public:
  Statistics(const Database& database, const RankOptions& options);
  // This gives only the tables that need nothing but places.
  Statistics(const Results& results, const RankOptions& options);
  Statistics(const Statistics&) = delete;
  Statistics& operator=(const Statistics&) = delete;

  const Ranking& ranking() const { return comparisons_.ranking(); }
  const Counting& counting() const { return comparisons_.counting(); }
  const RankedBots& ranked() const { return comparisons_.ranked(); }
  const HeadToHead& head_to_head() const { return comparisons_.head_to_head(); }
  // These two need statistics of a database. The losses name their killers only after
  // find_killers(), which plays their replays.
  void find_killers(const Database& database);
  const TellingLosses& losses() const { return play_.value().losses; }

  // Gives all tables but the head-to-head one, which grows with the square of the bots.
  std::vector<NamedTable> tables() const;
  // This includes the head-to-head table. With a `bot`, the tables have only that bot's rows.
  std::vector<NamedTable> tables_for(const std::optional<std::string>& bot,
                                     OutputFormat format) const;

 private:
  // These say how the bots play, which only a database can tell.
  struct Play {
    Play(const Database& database, const RankOptions& options, const RankedBots& ranked,
         const TournamentSettings& settings);

    bool has_ladder = false;
    Survival survival;
    Fairness fairness;
    Profiles profiles;
    DecidedBy decided_by;
    OwnFigures own_figures;
    TellingLosses losses;
    std::vector<Ranking> by_single_keys;
  };

  Statistics(const Database& database, const Results& results, const RankOptions& options);
  std::vector<NamedTable> tables_of(const Play& play) const;
  Table orders(const Play& play) const;

  std::string source_;
  Registry registry_;
  PreviousInStore previous_in_store_;
  Comparisons comparisons_;
  std::optional<Play> play_;
};

}  // namespace snakeladder
