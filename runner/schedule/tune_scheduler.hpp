#pragma once

#include "runner/rating/tuner.hpp"
#include "runner/schedule/table_results.hpp"
#include "runner/schedule/tune_plan.hpp"

namespace snakeladder {

// How a search's answer compares with the values that it started from.
struct TuneGain {
  enum class Verdict : std::uint8_t { unmeasured, unchanged, better, unclear, worse };
  static constexpr std::array<std::string_view, 5> verdict_names{"unmeasured", "unchanged",
                                                                 "better", "unclear", "worse"};
  Verdict verdict = Verdict::unmeasured;
  Gain measured{};
  ForfeitsBySide forfeits{};  // in the measurement, where the answer is the first side
};

// The terminal and the page both use these words.
std::string describe(const TuneGain& gain, Objective objective);
std::string describe_best_guess(const Params& values, const TuneGain& gain, Objective objective);

// A trial is one table of the pool, with the tuner's first point on one side and its second on the
// other. The last trials instead measure the answer against the start, unless the two are equal.
//
// Each trial is chosen from exactly the results that lie a fixed number before it. So the search is
// the same with any number of workers, and goes on from stored results by being made again. Groups
// that lie before the pool's first belong to earlier searches, which it knows only from its plan.
class TuneScheduler final : public Scheduler {
 public:
  // `start` has a value for each range.
  TuneScheduler(const OpponentPool& pool, Entrants candidates, std::vector<ParamRange> ranges,
                const Params& start, const TunePlan& plan);

  std::variant<Group, Wait, Done> next() override;
  bool needs_figures() const override { return is_margin(objective_); }
  void on_result(const GroupResult& result) override;
  bool wants_finished(Group& group) override;
  std::int64_t most_at_once() const override { return 1 + Tuner::most_open(searching_) / 8; }
  Status status() const override;
  std::vector<CurvePoint> curves() const override;

  bool is_done() const { return results_.taken() == all_ || ends_at_start(); }
  // Gives the best guess so far.
  Params answer() const { return params_at(tuner_.answer()); }
  std::vector<Effects::Effect> effects() const { return tuner_.effects(); }
  TuneGain gain() const;
  // Counts those of earlier searches too, but not those of the last measurement.
  const ForfeitCount& forfeits_in_search() const { return forfeits_in_search_; }

 private:
  Params params_at(const TuningPoint& point) const;
  void propose_more();
  void extend_path(std::int64_t matches, std::int64_t trials_left, std::int64_t trials);
  bool ends_at_start() const { return open_.empty() && answer() == start_; }
  // Says whether the values for this group's table are known yet.
  bool is_chosen(const Group& group) const;
  void add_params(Group& group) const;

  const OpponentPool& pool_;
  Entrants candidates_;
  std::vector<ParamRange> ranges_;
  Params start_;
  Objective objective_;
  std::int64_t searching_;  // tables
  std::int64_t all_;        // tables
  Tuner tuner_;
  TableResults results_;
  // These are the two sides of each trial that is chosen but not yet counted, oldest first. The
  // list is empty once the search has ended.
  std::deque<std::array<Params, 2>> open_;
  PairedScores measured_;
  PairedMargins measured_margins_;
  ForfeitCount forfeits_in_search_;
  ForfeitsBySide forfeits_in_measurement_;
  // The tuner has heard of so many matches. The path pairs such counts with its answer then.
  std::int64_t matches_ = 0;
  std::vector<std::pair<std::int64_t, Params>> path_;
  std::int64_t next_group_ = 0;  // counting each table's candidates
};

}  // namespace snakeladder
