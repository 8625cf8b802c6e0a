#pragma once

#include "runner/analysis/results.hpp"
#include "runner/csv/counts.hpp"
#include "runner/csv/names.hpp"
#include "runner/csv/row_sorter.hpp"

namespace snakeladder {

// Gathers the rows that have one bot each into matches.
class CsvPlaces {
 public:
  CsvPlaces(const CsvFile& file, CsvNames& names) : file_(file), names_(names), counts_(file) {}

  // Takes the row at which the file stands.
  void add_row();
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
    std::int32_t repeats = 1;
    // An export has these, as hashes. They tell two playings of one match apart.
    std::uint32_t end_time = 0;
    std::uint32_t cpu_time = 0;
    std::uint16_t entrant = 0;
    std::uint16_t scenario = 0;
    std::int16_t seat = -1;  // only an export has one
    bool has_group = false;
    bool forfeited = false;
  };
  struct Listing {
    SortKey key;
    std::vector<Row> rows;
    std::vector<std::int64_t> lines;
  };
  struct ExportColumns {
    std::size_t seed = 0;
    std::size_t seat = 0;
    CsvLayout::Columns end_time;
    CsvLayout::Columns cpu_time;
    CsvLayout::Columns death;
  };

  void find_columns();
  double place() const;
  void for_each_listing(const std::function<void(const Listing&)>& visit) const;
  static bool is_self_play(const Listing& listing);
  void require_one_match(const Listing& listing) const;
  [[noreturn]] void refuse_joined(const Listing& listing, std::size_t at,
                                  std::string_view cause) const;

  const CsvFile& file_;
  CsvNames& names_;
  CsvCounts counts_;
  RowSorter rows_;
  int layout_number_ = 0;
  std::optional<ExportColumns> export_columns_;
  std::vector<CsvRemedy> ways_to_tell_apart_;
  bool knows_forfeits_ = false;
  bool has_told_ = false;
};

}  // namespace snakeladder
