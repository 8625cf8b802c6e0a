#pragma once

#include "runner/analysis/ranking.hpp"
#include "runner/base/clocks.hpp"
#include "runner/server/match_index.hpp"

namespace snakeladder {

// Keeps the rankings of up to two earlier times, against which a served page shows who has moved.
// Those times fit the tournament's age.
class Movers {
 public:
  bool is_due() const { return Clock::now() >= due_; }
  void make_due() { due_ = {}; }
  // The fits start from the last ones, unless they must be `exact`.
  void renew(const Database& database, const MatchIndex& index, const RankOptions& options,
             bool exact);

  // Gives an entry for each of those times, with its title and each bot's Standing::Earlier.
  std::string json(Ranking present) const;

 private:
  struct Comparison {
    std::string title;
    Ranking ranking;
  };

  std::vector<Comparison> comparisons_;
  Clock::time_point due_;
};

}  // namespace snakeladder
