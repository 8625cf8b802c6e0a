#pragma once

#include "runner/csv/file.hpp"

namespace snakeladder {

// Reads how many games a row stands for.
class CsvCounts {
 public:
  explicit CsvCounts(const CsvFile& file) : file_(file) {}

  // For a row with one outcome: 1, unless a column counts its games.
  std::int32_t repeats();

  struct Totals {
    std::int32_t wins = 0;
    std::int32_t draws = 0;
    std::int32_t losses = 0;

    std::int32_t games() const { return wins + draws + losses; }
    Totals reversed() const { return {losses, draws, wins}; }
    bool operator==(const Totals&) const = default;
  };
  // For a row with a pair's totals, as a sees them.
  Totals totals();

 private:
  void find_columns();
  std::int32_t count_in(std::size_t column, const std::vector<CsvRemedy>& remedies);
  [[noreturn]] void doubt(std::size_t column, double value) const;

  const CsvFile& file_;
  int layout_number_ = 0;
  std::optional<std::size_t> count_column_;
  // These columns may count games, or may say something else.
  CsvLayout::Columns doubtful_columns_;
  double games_so_far_ = 0;
};

}  // namespace snakeladder
