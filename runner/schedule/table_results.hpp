#pragma once

#include <map>

#include "runner/rating/paired_scores.hpp"
#include "runner/schedule/forfeit_count.hpp"
#include "runner/schedule/objective.hpp"
#include "runner/schedule/opponent_pool.hpp"

namespace snakeladder {

// Compares two sides at the tables of a pool, in the order of the tables, whatever order they end
// in: quick wins would otherwise come first, and a verdict would depend on the number of workers.
//
// With two candidates, each side is one of them. With one, the sides meet: the first has the
// leading seats of a group, and the second the rest.
class TableResults {
 public:
  // With `in_halves`, the first side has half the seats. Otherwise it has one.
  TableResults(const OpponentPool& pool, bool in_halves, Objective objective = Objective::score)
      : pool_(pool), in_halves_(in_halves), objective_(objective) {}

  bool sides_meet() const { return pool_.setup().candidates == 1; }
  // This applies only where the sides meet.
  std::size_t seats_of_first_side(std::size_t players) const {
    return in_halves_ ? (players + 1) / 2 : 1;
  }

  // Ignores a group that was cut short.
  void add(const GroupResult& result);

  struct Outcome {
    std::size_t scenario = 0;
    std::vector<PairedScores::Meeting> meetings;
    std::vector<MatchId> losses;  // of the first side's first seat
    ForfeitsBySide forfeits;
    std::int64_t matches = 0;
    std::int64_t groups = 0;
    // These are by side, if the objective is a margin. Where the sides meet, the second has none.
    std::array<Margin, 2> margins{};
  };
  // Gives the next table in order, or nothing if that one has not ended.
  std::optional<Outcome> take();
  std::int64_t taken() const { return taken_; }

  // Gives what a search learns from a table: the first side's mean score less the second's, or the
  // same of their margins. The latter is infinite if one side forfeited more.
  double lead_in(const Outcome& table) const;

  // These take scores that were made from this object's tables. Where the sides meet, one's gain is
  // the other's loss, so their odds ratio is twice the lead.
  Advantage advantage_in(const PairedScores& scores) const;
  double log_likelihood_ratio_in(const PairedScores& scores, const Hypotheses& hypotheses) const;

 private:
  double lead_by_margins(const Outcome& table) const;

  const OpponentPool& pool_;
  bool in_halves_;
  Objective objective_;
  std::map<std::int64_t, Outcome> ended_;
  std::int64_t taken_ = 0;
};

}  // namespace snakeladder
