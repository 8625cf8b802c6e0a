#pragma once

#include "runner/analysis/results.hpp"
#include "runner/csv/names.hpp"
#include "runner/csv/outcomes.hpp"
#include "runner/csv/repeats.hpp"

namespace snakeladder {

// Turns the rows that have two names into matches.
class CsvGames {
 public:
  CsvGames(CsvFile& file, CsvNames& names) : file_(file), names_(names), repeats_(file) {}

  // Reads the rows under the header at which the file stands.
  void read_rows(CsvCounts& counts);
  // Call it after the last row. It refuses a file that may hold games twice.
  void finish();
  void for_each_match(const Results::Visitor& visit) const;

 private:
  bool is_bye() const;
  void add(const CsvTotals& totals, std::optional<CsvPoints> points, const CsvSideReader& sides);

  CsvFile& file_;
  CsvNames& names_;
  CsvRepeats repeats_;
  LeftOutRows unplayed_;
  LeftOutRows self_play_;
};

}  // namespace snakeladder
