#pragma once

#include "runner/schedule/sprt_tally.hpp"
#include "runner/schedule/table_results.hpp"

namespace snakeladder {

// Plays until the sequential test decides. The new bot is the pool's first candidate. The old one
// is its second, or else all of its opponents.
class SprtScheduler final : public Scheduler {
 public:
  SprtScheduler(const Hypotheses& hypotheses, const OpponentPool& pool, Entrants candidates);

  std::variant<Group, Wait, Done> next() override;
  void on_result(const GroupResult& result) override;
  bool is_decided() const override { return tally_.verdict != Verdict::undecided; }
  Status status() const override;
  std::vector<CurvePoint> curves() const override;

  SprtTally tally() const;

 private:
  void count(const TableResults::Outcome& table);

  Hypotheses hypotheses_;
  const OpponentPool& pool_;
  Entrants candidates_;
  TableResults results_;
  PairedScores scores_;
  std::int64_t next_group_ = 0;      // counting each table's candidates
  std::int64_t next_judgement_ = 0;  // in tables
  SprtTally tally_;
  std::vector<std::pair<std::int64_t, double>> path_{{0, 0}};  // matches, and the ratio then
};

// Reads a test's hypotheses back from its curves, which is where a database has them.
std::optional<Hypotheses> hypotheses_in(std::span<const CurvePoint> curves);

}  // namespace snakeladder
