#pragma once

#include "runner/analysis/profiles.hpp"
#include "runner/analysis/survival.hpp"

namespace snakeladder {

// All that `stats` prints and the report draws, of one database. It reads the matches twice, in
// constant memory, and needs the database no more after that.
class Statistics {
 public:
  Statistics(const Database& database, const RankOptions& options);
  Statistics(const Statistics&) = delete;
  Statistics& operator=(const Statistics&) = delete;

  const Ranking& ranking() const { return ranking_; }
  const RankedBots& ranked() const { return ranked_; }
  const HeadToHead& head_to_head() const { return head_to_head_; }
  const TellingLosses& losses() const { return losses_; }

  // All but the head-to-head table, which grows with the square of the bots.
  std::vector<NamedTable> tables() const;
  // With that table. For one bot: only its rows, and its opponents from best to worst.
  std::vector<NamedTable> tables_for(const std::optional<std::string>& bot,
                                     OutputFormat format) const;

 private:
  Table orders() const;
  Table forfeits() const;

  std::string source_;
  std::vector<Entrant> entrants_;
  Survival survival_;
  Fairness fairness_;
  Ranking ranking_;
  std::vector<Ranking> by_single_keys_;
  RankedBots ranked_;
  HeadToHead head_to_head_;
  Profiles profiles_;
  TellingLosses losses_;
};

}  // namespace snakeladder
