#pragma once

#include "runner/analysis/factor_ratings.hpp"

namespace snakeladder {

// Works out and prints `rank --by KEY`: a ranking for each level of a factor, and each level's
// effect on each bot.
class FactorRanking {
 public:
  FactorRanking(const Results& results, const RankOptions& options, const Factor& factor);

  // Adds each bot's rank and rating at each level, as they were at that time.
  void look_back(const Database& database, RankOptions options, std::int64_t until_ms);
  void print(OutputFormat format) const;

 private:
  Table one_table(const Table& effects) const;

  Ranking overall_;
  FactorRatings ratings_;
};

}  // namespace snakeladder
