#pragma once

#include "runner/analysis/results.hpp"
#include "runner/csv/counts.hpp"
#include "runner/csv/names.hpp"
#include "runner/csv/row_sorter.hpp"

namespace snakeladder {

// Gathers the rows that have one bot each into matches.
class CsvPlaces {
 public:
  CsvPlaces(CsvFile& file, CsvNames& names) : file_(file), names_(names) {}

  // Reads the rows under the header at which the file stands.
  void read_rows(CsvCounts& counts);
  // Call it after the last row.
  void finish();
  // Refuses rows that share an id but cannot be one match. The first call tells what it left out.
  void for_each_match(const Results::Visitor& visit);
  // Only an export says how each bot ended.
  bool knows_forfeits() const { return knows_forfeits_; }

 private:
  struct Row {
    double place = 0;
    std::int32_t ferret_visits = 0;
    std::int32_t games = 1;
    std::uint16_t entrant = 0;
    std::uint16_t scenario = 0;
    std::int16_t stated_seat = -1;  // In any file, this tells copies of a bot apart.
    bool has_group = false;
    // Only an export has the rest.
    bool forfeited = false;
    bool has_match_hash = false;
    std::int16_t seat = -1;
    std::uint32_t time = 0;  // as a hash
  };
  // The rows that have one match's id, in the order of their lines.
  struct Match {
    SortKey key;
    std::vector<Row> rows;
    std::vector<std::int64_t> lines;
    std::optional<std::int64_t> line_of_copy;
  };

  double place() const;
  void for_each_id(const std::function<void(const Match&)>& visit) const;
  void require_one_match(const Match& match) const;
  [[noreturn]] void refuse_joined(const Match& match, std::size_t at, std::string_view cause) const;

  CsvFile& file_;
  CsvNames& names_;
  RowSorter rows_;
  CsvRemedies ways_to_tell_apart_;
  bool knows_forfeits_ = false;
  bool has_told_ = false;
};

}  // namespace snakeladder
