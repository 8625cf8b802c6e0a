#pragma once

#include <optional>

#include "runner/rating/scenario_totals.hpp"

namespace snakeladder {

// How far results fell from what the strengths predict, group by group: the sum of u u', where u
// holds each bot's score in a group less its expected score.
class GroupScatter {
 public:
  explicit GroupScatter(std::span<const double> strengths);
  // This constructor uses the scenarios' weights. What a bot gains or loses in every group of a
  // scenario is no luck, so it is left out.
  GroupScatter(std::span<const double> strengths, const ScenarioTotals& totals);

  // The matches of a group must come together.
  void add(std::int64_t group, std::span<const Placing> placings, std::size_t scenario = 0);
  // Call it after the last match.
  void close_group();

  double of(std::size_t bot) const { return diagonal_[bot]; }
  double between(std::size_t one, std::size_t other) const { return pairs_.get(one, other); }
  auto pairs() const { return pairs_.entries(); }
  // Counts a bot's groups. If their weights differ, it gives the number of equal groups that would
  // tell as much.
  std::int64_t groups(std::size_t bot) const;
  // The bot must have played.
  double matches_per_group(std::size_t bot) const {
    return static_cast<double>(matches_[bot]) / static_cast<double>(groups_[bot]);
  }

 private:
  double& surprise_of(std::size_t bot);
  void take_out_usual_surprise(std::size_t bot);

  std::vector<double> odds_;
  std::vector<double> diagonal_;
  PairTable<double> pairs_;
  std::vector<std::int64_t> groups_;
  std::vector<std::int64_t> matches_;

  struct InScenario {
    double weight;
    // These hold, for each bot, the pair weight of all its matches there and its surprise in them.
    std::vector<double> met;
    std::vector<double> surprises;
  };
  std::vector<InScenario> scenarios_;  // empty if there is only one
  // What one bot's groups weigh, where there are several scenarios.
  struct GroupWeights {
    // These describe the open group: its share of all that the bot played in the scenario, what is
    // usual there for so much, and the variance that it should have, going by its weight.
    double share = 0;
    double usual_surprise = 0;
    double variance = 0;
    // These are sums over the closed groups.
    double variances = 0;
    double squared_variances = 0;
  };
  std::vector<GroupWeights> group_weights_;  // by bot
  // The rest describes the open group, which is the one whose matches are being added.
  std::int64_t group_ = 0;
  std::vector<std::optional<double>> surprises_;
  std::vector<std::size_t> members_;
};

}  // namespace snakeladder
