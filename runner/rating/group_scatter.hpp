#pragma once

#include <optional>

#include "runner/rating/pair_totals.hpp"

namespace snakeladder {

// How far results fell from what the strengths predict, group by group: the sum of u u', where u
// holds each bot's score in a group less its expected score.
class GroupScatter {
 public:
  explicit GroupScatter(std::span<const double> strengths);

  // The matches of a group must come together.
  void add(std::int64_t group, std::span<const Placing> placings);
  // Call it after the last match.
  void close_group();

  double of(std::size_t bot) const { return diagonal_[bot]; }
  auto pairs() const { return pairs_.entries(); }
  std::int64_t groups(std::size_t bot) const { return groups_[bot]; }

 private:
  double& surprise_of(std::size_t bot);

  std::vector<double> odds_;
  std::vector<double> diagonal_;
  PairTable<double> pairs_;
  std::vector<std::int64_t> groups_;

  // Of the open group.
  std::int64_t group_ = 0;
  std::vector<std::optional<double>> surprises_;
  std::vector<std::size_t> members_;
};

}  // namespace snakeladder
