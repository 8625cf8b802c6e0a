#pragma once

#include <optional>
#include <vector>

#include "runner/schedule/permutation.hpp"

namespace snakeladder {

// Which tables each round has, where there are too many for one. Tables are known by their numbers.
// Some are kept in every round. The others are shuffled once, and the rounds take them in turn. So
// each of those is equally likely, and none comes again before all have come.
class TableSample {
 public:
  // Each round has `size` of the tables below `all`. `kept` must not be longer than that size.
  TableSample(std::int64_t all, std::int64_t size, std::vector<std::int64_t> kept,
              std::uint64_t key);

  // The index is below the sample's size.
  std::int64_t table_at(std::int64_t round, std::int64_t index) const;
  // Gives nothing if the round lacks the table.
  std::optional<std::int64_t> index_of(std::int64_t round, std::int64_t table) const;

 private:
  std::int64_t first_turn_in(std::int64_t round) const;

  std::vector<std::int64_t> kept_;  // in rising order
  // For each kept table, this counts the other tables that have lower numbers.
  std::vector<std::int64_t> others_below_;
  std::int64_t others_;
  std::int64_t others_in_round_;
  Permutation order_of_others_;
};

}  // namespace snakeladder
