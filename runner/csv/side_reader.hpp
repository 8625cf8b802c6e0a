#pragma once

#include "runner/csv/file.hpp"

namespace snakeladder {

// Reads the cells of a row with two names that speak of one side. A side is 0 for a and 1 for b. A
// seat is 0 for white or home, and 1 for black or away.
class CsvSideReader {
 public:
  explicit CsvSideReader(const CsvFile& file) : file_(file) {}

  // Call it whenever the layout has changed.
  void find_columns();

  std::optional<int> side_with_name(std::string_view text) const;
  // Reads words such as "white", "H", "model_a", "Player 2 wins" or, in go, "B+3.5".
  std::optional<int> side_with_word(std::string_view text) const;

  // The column that gives a's seat, where the headers of the names do not.
  std::optional<std::size_t> side_column() const;
  std::optional<int> seat_of_a() const;

  // The column that says whose row this is, as `player` does beside `white` and `black`.
  std::optional<std::size_t> owner_column() const;
  std::optional<int> owner_of_row() const;

 private:
  std::optional<int> seat_in(std::size_t column) const;

  const CsvFile& file_;
  CsvLayout::Columns spare_columns_;
  CsvLayout::Columns side_columns_;
  CsvLayout::Columns owner_columns_;
};

}  // namespace snakeladder
