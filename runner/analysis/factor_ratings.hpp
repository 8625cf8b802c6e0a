#pragma once

#include <deque>

#include "runner/analysis/balance.hpp"
#include "runner/analysis/head_to_head.hpp"
#include "runner/analysis/ranker.hpp"

namespace snakeladder {

// Rates the bots at each level of some factors, with the other factors balanced. Its steps are
// called in the same order as a Ranker's, with the matches that the overall ranking counts.
class FactorRatings {
 public:
  struct Levels {
    Factor factor;
    Balance balance;
    std::deque<Ranker> rankers{};
    std::vector<Ranking> rankings{};  // These two have an entry for each level.

    Value value_of(std::size_t level) const { return factor.value_of(balance.levels[level]); }
    // Gives a row for each bot and level: bot, level, matches, rank, elo, effect, p_adjusted and
    // significant. A level's effect is the bot's rating there, less its mean at the other levels.
    Table effects(const RankedBots& ranked) const;
  };

  FactorRatings(const Results& results, RankOptions options, std::span<const Factor> factors);
  FactorRatings(const FactorRatings&) = delete;
  FactorRatings& operator=(const FactorRatings&) = delete;

  void count(const Results::Match& match);
  // Without an anchor, the zero of every level is the mean of the same bots. They are taken from
  // those of the overall ranking's mean.
  void fit(const Ranking& overall);
  void weigh(const Results::Match& match);
  void finish();

  std::deque<Levels>& each() { return each_; }
  const std::deque<Levels>& each() const { return each_; }
  // Gives the table `factors`, of those that have several levels.
  NamedTable table(const RankedBots& ranked) const;

 private:
  struct Use {
    Ranker* ranker;
    std::size_t setting;
  };

  std::vector<Factor> factors_;
  bool has_anchor_;
  Ranker blank_;
  // Which scenarios can be balanced is known only once their matches are counted. So each is
  // counted apart, and the rankers of the levels take the sums over.
  std::map<std::size_t, Ranker> counted_;  // by scenario id
  std::vector<Scenario> scenarios_;        // by id at first; fit() keeps those that have played
  std::vector<std::vector<Use>> uses_;     // by scenario id
  std::deque<Levels> each_;
};

// Gives the factors in which the scenarios that the options choose differ.
std::vector<Factor> varied_factors(const Results& results, const RankOptions& options);

}  // namespace snakeladder
