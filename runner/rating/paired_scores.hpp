#pragma once

#include <vector>

#include "runner/rating/sprt.hpp"

namespace snakeladder {

// Compares a candidate with a baseline that has met the same opponents on the same seeds and seats.
//
// The lead is the odds ratio that their scores have in common over all opponents (Mantel and
// Haenszel). So an opponent that both always beat takes nothing from it, as it would from a mean
// score. Its error comes from the differences table by table, so luck that they share cancels.
// Scenarios count equally.
class PairedScores {
 public:
  struct Meeting {
    std::uint32_t opponent;
    // These are the scores against that opponent, from 0 to 1.
    float candidate;
    float baseline;
  };
  // `matches` counts those of one side. Where the two sides meet, it is half of all the matches.
  void add_table(std::size_t scenario, std::span<const Meeting> meetings, double matches = 2);

  std::int64_t tables() const { return std::ssize(tables_); }
  // These two take time in proportion to the tables.
  Advantage advantage() const;
  double log_likelihood_ratio(const Hypotheses& hypotheses) const;

 private:
  struct TableHeader {
    std::uint32_t scenario;
    std::uint32_t size;  // its number of meetings
  };
  struct OpponentSums {
    double tables = 0;
    double candidate = 0;
    double baseline = 0;
  };
  // This sums the results in which only the candidate won, and those in which only the baseline
  // did. Each is weighed by the odds of a supposed lead, so the two sums are even if that lead is
  // right.
  struct Balance {
    double candidate = 0;
    double baseline = 0;
    double variance = 0;  // of their difference
  };
  Balance balance_at(double strength) const;

  // One match can change a table's score by this much at most.
  double one_match_ = 0;
  std::vector<TableHeader> tables_;
  std::vector<Meeting> meetings_;                // of all tables, one after another
  std::vector<double> scenario_tables_;          // by scenario
  std::vector<std::vector<OpponentSums>> sums_;  // by scenario and opponent
};

}  // namespace snakeladder
