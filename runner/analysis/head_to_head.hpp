#pragma once

#include "runner/analysis/ranking.hpp"
#include "runner/analysis/results.hpp"
#include "runner/rating/estimate.hpp"

namespace snakeladder {

// The rated bots of a ranking, numbered from 0 in its order. The statistics are of these alone.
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

// Adds the columns NAME, NAME_low and NAME_high, which add_estimate fills.
void add_estimate_columns(std::vector<Column>& columns, const std::string& name, int decimals);
void add_estimate(Row& row, const Estimate& estimate);

// Sums up how each bot does against each other. A better place scores 1, and the same place 1/2.
class HeadToHead {
 public:
  explicit HeadToHead(const RankedBots& ranked) : ranked_(ranked) {}

  // The matches of a group must come together. Each pair in the match counts with this weight.
  void add(const Results::Match& match, double weight);
  // Call it after the last match.
  void close_group();

  struct Record {
    std::int64_t matches = 0;
    Estimate score{};
    double expected = 0;  // from their ratings
  };
  // Gives nothing if the two never met.
  std::optional<Record> between(std::size_t bot, std::size_t opponent) const;

  // Lists each pair once. With a `bot`, it lists that bot's opponents, the easiest first.
  Table table(std::optional<std::size_t> bot) const;
  // These two allow for the number of pairs: chance alone puts a row in one table of twenty.
  Table surprises() const;
  Table cycles() const;
  // Says how large a cycle must be for these matches to have shown it.
  std::string describe_power() const;

 private:
  struct Pair {
    GroupedRatio score;  // of the better ranked of the two
    double squared_weights = 0;
    std::int64_t matches = 0;

    // Gives the number of matches of equal weight that would tell as much.
    double effective_matches() const { return score.base() * score.base() / squared_weights; }
  };
  // This is a pair's part in the group that is being added.
  struct PairInGroup {
    std::size_t better;
    std::size_t worse;
    double score = 0;
    double weight = 0;
    double squared_weights = 0;
    std::int64_t matches = 0;
    std::int64_t last_match = 0;
    double weight_in_last_match = 0;

    // Adds one pair of seats, with its weight.
    void add(std::int64_t match, double score_of_better, double of_seats);
  };

  double adjusted_chance(const Pair& pair, double supposed) const;

  const RankedBots& ranked_;
  PairTable<Pair> pairs_;
  std::int64_t matches_ = 0;  // added so far
  std::int64_t group_ = 0;
  std::vector<std::size_t> members_;  // the bots of that group
  // This is a triangular table. Members i < j have the entry j * (j - 1) / 2 + i.
  std::vector<PairInGroup> pairs_in_group_;
  // For each seat of the match so far, this has the bot's position among the members, and its
  // place.
  std::vector<std::pair<std::size_t, double>> seated_;
};

}  // namespace snakeladder
