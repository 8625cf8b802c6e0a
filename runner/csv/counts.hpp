#pragma once

#include "runner/csv/file.hpp"

namespace snakeladder {

// How some games of a pair ended, as one of the two sees them.
struct CsvTotals {
  std::int32_t wins = 0;
  std::int32_t draws = 0;
  std::int32_t losses = 0;

  std::int32_t games() const { return wins + draws + losses; }
  bool operator==(const CsvTotals&) const = default;
};

// Reads how many games each row under one header stands for.
class CsvCounts {
 public:
  // `counted_games` adds up the counts under all of the file's headers.
  CsvCounts(const CsvFile& file, std::int64_t& counted_games);

  // Reads a row with one outcome. That is one game, unless a column counts them.
  std::int32_t games();
  // Reads a row with a pair's totals, as a sees them. Gives nothing if they are all empty.
  std::optional<CsvTotals> totals();

 private:
  std::int32_t count_in(std::size_t column, bool may_be_ignored);
  bool is_empty(CsvRole total) const;
  bool is_confirmed(const CsvTotals& totals) const;
  [[noreturn]] void refuse_doubtful(std::size_t column, double value) const;

  const CsvFile& file_;
  std::int64_t& counted_games_;
  std::optional<std::size_t> count_column_;
  // These columns may count games, or may say something else.
  CsvColumns doubtful_columns_;
  bool has_told_of_empty_draws_ = false;
};

}  // namespace snakeladder
