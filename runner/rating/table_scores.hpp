#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <span>
#include <utility>
#include <vector>

#include "runner/rating/estimate.hpp"
#include "runner/rating/lineup.hpp"
#include "runner/rating/pair_totals.hpp"

namespace snakeladder {

// One bot's results at one lineup. Its score in a match is the share of the other seats that it
// beats, with a draw as half. Its copies have the mean of their scores.
struct LineupScore {
  // Copies score exactly one half against each other, so only the seats of other bots are counted.
  GroupedRatio against_rivals;
  double share_of_rivals = 0;  // among its opponents

  // Gives the score less one half.
  double lead() const;
  Estimate score() const;
  // Gives the two-sided chance of such a lead if the true one is 0.
  double chance_of_lead() const;
};

struct PlayedLineup {
  std::vector<LineupScore> members;  // in the order of the lineup
  std::int64_t matches = 0;
};

// Sums up each bot's score at each lineup. Scenarios and sizes of table are kept apart.
class TableScores {
 public:
  // A setting is a scenario's number, with a number of players.
  using Setting = std::pair<std::size_t, std::size_t>;
  using Lineups = std::map<Lineup, PlayedLineup>;

  // A score is that of one bot at one lineup. Once there are this many, new lineups are left out.
  // Those of one invader among copies have as much room again.
  static constexpr std::size_t most_scores = 200'000;

  // The matches of a group must come together. A match needs two seats or more.
  void add(std::int64_t group, std::size_t scenario, std::span<const Placing> placings);
  // Call it after the last match.
  void close_group();

  const std::map<Setting, Lineups>& settings() const { return settings_; }
  bool has_table_of_over_two() const {
    return std::ranges::any_of(settings_, [](const auto& one) { return one.first.second > 2; });
  }
  std::size_t scores() const { return scores_; }
  std::int64_t matches_left_out() const { return matches_left_out_; }
  // A tournament's group has one lineup, but a CSV's may have several, which share their luck.
  std::size_t most_lineups_in_group() const { return most_lineups_in_group_; }

 private:
  struct GroupPart {
    std::vector<double> sums;  // by member
    std::int64_t matches = 0;
  };

  // Gives null if the lineup is new, and there is no room for it.
  PlayedLineup* find_or_add(const Setting& setting);

  std::map<Setting, Lineups> settings_;
  std::size_t scores_ = 0;
  std::int64_t matches_left_out_ = 0;
  std::size_t most_lineups_in_group_ = 1;
  std::int64_t group_ = 0;
  std::map<PlayedLineup*, GroupPart> in_group_;
  // These two belong to the match that is being added, and are members only to keep their memory.
  std::vector<Placing> by_bot_;
  Lineup lineup_;
};

}  // namespace snakeladder
