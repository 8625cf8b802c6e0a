#pragma once

#include <deque>

#include "runner/analysis/factor_ratings.hpp"
#include "runner/analysis/head_to_head.hpp"
#include "runner/analysis/payoffs.hpp"
#include "runner/analysis/ranker.hpp"
#include "runner/analysis/scenario_differences.hpp"
#include "runner/analysis/wanted_tables.hpp"

namespace snakeladder {

// Works out the statistics that need nothing of a match but its places, so that a CSV can give them
// too. Its steps are called in the same order as a Ranker's.
class Comparisons {
 public:
  Comparisons(const Results& results, const RankOptions& options, const WantedTables& wanted);
  Comparisons(const Comparisons&) = delete;
  Comparisons& operator=(const Comparisons&) = delete;

  const Counting& counting() const { return ranker_.counting(); }
  bool counts(const Results::Match& match) const { return ranker_.counts(match); }
  void count(const Results::Match& match);
  void fit();
  void weigh(const Results::Match& match);
  void finish();

  // These two are ready after fit(), except for the errors.
  const Ranking& ranking() const { return ranking_; }
  const RankedBots& ranked() const { return ranked_; }
  // The rest is ready after finish().
  const HeadToHead& head_to_head() const { return head_to_head_; }
  const Payoffs& payoffs() const { return payoffs_; }
  bool has_several_scenarios() const { return !weights_.empty(); }
  std::vector<PartRanking> by_scenario() const;
  NamedTable scenarios() const;
  std::string note_on_zero_of_scenarios() const;
  const FactorRatings& factors() const { return factors_; }
  NamedTable equilibrium() const;

 private:
  bool compares_pairs_;
  std::vector<std::string> scenario_names_;
  Ranker ranker_;
  // There is a ranker for each of those names, or none if there is only one name or no table needs
  // them.
  std::deque<Ranker> scenario_rankers_;
  std::vector<std::size_t> ranker_of_;  // by scenario id
  FactorRatings factors_;
  std::vector<double> weights_;
  Ranking ranking_;
  std::vector<Ranking> scenario_rankings_;
  RankedBots ranked_;
  HeadToHead head_to_head_;
  Payoffs payoffs_;
};

}  // namespace snakeladder
