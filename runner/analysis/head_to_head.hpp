#pragma once

#include "runner/analysis/ranking.hpp"
#include "runner/rating/estimate.hpp"
#include "storage/group_gatherer.hpp"

namespace snakeladder {

// The ranked bots of a ranking, numbered from 0 by rank. The statistics are of these alone.
class RankedBots {
 public:
  RankedBots() = default;
  explicit RankedBots(const Ranking& ranking);

  std::size_t size() const { return size_; }
  const Standing& operator[](std::size_t bot) const { return ranking_->standings[bot]; }
  std::optional<std::size_t> find(EntrantId entrant) const { return numbers_[index(entrant)]; }
  double elo_of(EntrantId entrant) const { return ranking_->elos[index(entrant)]; }

 private:
  const Ranking* ranking_ = nullptr;
  std::size_t size_ = 0;
  std::vector<std::optional<std::size_t>> numbers_;
};

// name, name_low and name_high.
void add_estimate_columns(std::vector<Column>& columns, const std::string& name, int decimals);
void add_estimate(Row& row, const Estimate& estimate);

// How each bot does against each other: 1 for a better place, 1/2 for the same.
class HeadToHead {
 public:
  explicit HeadToHead(const RankedBots& ranked) : ranked_(ranked) {}

  void add(GroupRecords group);

  struct Record {
    std::int64_t matches = 0;
    Estimate score{};
    double expected = 0;  // from their ratings
  };
  // Nothing if they never met.
  std::optional<Record> between(std::size_t bot, std::size_t opponent) const;

  // Each pair once, or with `bot` that bot's opponents, the easiest first.
  Table table(std::optional<std::size_t> bot) const;
  // These two allow for the number of pairs: chance alone puts a row in one table of twenty.
  Table surprises() const;
  Table cycles() const;

 private:
  double adjusted_chance(const GroupedRatio& score, double supposed) const;

  const RankedBots& ranked_;
  std::vector<std::size_t> bots_;   // of the group at hand
  std::vector<int> places_;         // by those and its matches
  PairTable<GroupedRatio> scores_;  // of the better ranked of the two
};

}  // namespace snakeladder
