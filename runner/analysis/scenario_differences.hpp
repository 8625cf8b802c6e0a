#pragma once

#include <deque>

#include "runner/analysis/head_to_head.hpp"
#include "runner/analysis/ranker.hpp"

namespace snakeladder {

// The ranking of one part of the matches: a scenario, or those at one level of a factor.
struct PartRanking {
  Value name;
  const Ranker& ranker;
  const Ranking& ranking;
};

// Ratings in two parts can be compared only if their zero is the mean of the same bots. So this
// centres fitted rankers on those bots of the overall mean that are in the mean of every part.
void give_one_zero(std::deque<Ranker>& parts, const Ranking& overall);

// Says so if one bot alone is the zero, as an anchor is, or the only bot without a bound. Otherwise
// the text is empty.
std::string note_on_zero(const Ranking& part);

// Gives a row for each bot and part: its rating there, and how that differs from its mean in the
// others. Scenarios have seeds of their own, so the ratings are independent if no two parts share
// one. The two words name the columns of the part and of the difference.
Table differences_between(std::span<const PartRanking> parts, const RankedBots& ranked,
                          const std::string& part_column, const std::string& difference_column);

}  // namespace snakeladder
