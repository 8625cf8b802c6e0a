#pragma once

#include "runner/report/profiles.hpp"
#include "runner/report/survival.hpp"
#include "runner/tournament/terms.hpp"

namespace snakeladder {

// All that `stats` prints and the report draws, of one database.
class Statistics {
 public:
  Statistics(const Database& database, const RankOptions& options);
  Statistics(const Statistics&) = delete;
  Statistics& operator=(const Statistics&) = delete;

  const Ranking& ranking() const { return ranking_; }
  const Subjects& subjects() const { return subjects_; }
  const HeadToHead& head_to_head() const { return head_to_head_; }
  const TellingLosses& losses() const { return losses_; }

  // All but the head-to-head table, which grows with the square of the bots.
  std::vector<NamedTable> tables() const;
  // With that table. For one bot: only its rows, and its opponents from best to worst.
  std::vector<NamedTable> tables_for(const std::optional<std::string>& bot) const;

 private:
  Table orders() const;
  Table forfeits() const;

  const Database& database_;
  RankOptions options_;
  Terms terms_;
  Ranking ranking_;
  Subjects subjects_;
  HeadToHead head_to_head_;
  Profiles profiles_;
  Fairness fairness_;
  TellingLosses losses_;
  Survival survival_;
};

}  // namespace snakeladder
