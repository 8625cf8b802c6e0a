#pragma once

#include "runner/rating/tuner.hpp"
#include "runner/schedule/table_results.hpp"

namespace snakeladder {

// The values that a parameter may take.
struct ParamRange {
  enum class Kind : std::uint8_t { decimal, integer, boolean };

  std::string name;
  double low = 0;
  double high = 1;
  Kind kind = Kind::decimal;

  // `share` runs from 0 to 1. Decimals are rounded to a thousandth of the range, or finer.
  ParamValue value_at(double share) const;
  double share_of(const ParamValue& value) const;
};

// A trial is one table of the pool, with the tuner's first point on one side and its second on the
// other. The last trials instead measure the answer against the start.
//
// Each trial is chosen from exactly the results that lie a fixed number before it. So the search is
// the same with any number of workers, and goes on from stored results by being made again.
class TuneScheduler final : public Scheduler {
 public:
  struct Trials {
    // Throws std::invalid_argument if the budget is too small.
    static Trials for_budget(std::int64_t budget, const OpponentPool& pool);

    std::int64_t searching = 0;
    std::int64_t all = 0;
    std::int64_t matches = 0;
  };

  // `start` has a value for each range.
  TuneScheduler(const OpponentPool& pool, Entrants candidates, std::vector<ParamRange> ranges,
                const Params& start, Trials trials);

  std::variant<Group, Wait, Done> next() override;
  void on_result(const GroupResult& result) override;
  bool wants_finished(Group& group) override;
  std::int64_t most_at_once() const override { return 1 + Tuner::most_open(trials_.searching) / 8; }
  Status status() const override;
  std::vector<CurvePoint> curves() const override;

  bool is_done() const { return results_.taken() == trials_.all; }
  // The best guess so far.
  Params answer() const { return params_at(tuner_.answer()); }
  std::vector<Effects::Effect> effects() const { return tuner_.effects().each(); }
  // Over the start; nothing before that has been measured.
  std::optional<Advantage> gain() const;

 private:
  Params params_at(const Tuner::Point& point) const;
  void propose_more();
  // False if its trial has not been chosen yet.
  bool add_params(Group& group) const;

  const OpponentPool& pool_;
  Entrants candidates_;
  std::vector<ParamRange> ranges_;
  Params start_;
  Trials trials_;
  Tuner tuner_;
  TableResults results_;
  std::deque<std::array<Params, 2>> open_;  // from the oldest that has not been counted
  PairedScores measured_;
  std::int64_t matches_ = 0;                           // that the tuner has heard of
  std::vector<std::pair<std::int64_t, Params>> path_;  // its answer after so many
  std::int64_t next_group_ = 0;                        // counting each table's candidates
};

}  // namespace snakeladder
