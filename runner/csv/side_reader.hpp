#pragma once

#include "runner/csv/file.hpp"

namespace snakeladder {

// Reads the cells that speak of one side, in the rows with two names under one header. A side is 0
// for a and 1 for b. A seat is 0 for white or home, and 1 for black or away.
class CsvSideReader {
 public:
  explicit CsvSideReader(const CsvFile& file);

  std::optional<int> side_with_name(std::string_view text) const;
  // Reads words such as "white", "H", "model_a", "Player 2 wins" or, in go, "B+3.5".
  std::optional<int> side_with_word(std::string_view text) const;

  // Finds the column that gives a's seat, where the headers of the names do not.
  std::optional<std::size_t> side_column() const;
  std::optional<int> seat_of_a() const;

  // Finds the column that says whose row this is, as `player` does beside `white` and `black`.
  std::optional<std::size_t> owner_column() const;
  std::optional<int> owner_of_row() const;

 private:
  std::optional<int> seat_in(std::size_t column) const;
  std::optional<int> side_in(std::size_t column) const;

  const CsvFile& file_;
  const CsvLayout& layout_;
  CsvColumns spare_columns_;
  CsvColumns side_columns_;
  CsvColumns owner_columns_;
};

}  // namespace snakeladder
