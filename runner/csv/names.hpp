#pragma once

#include <unordered_map>

#include "runner/csv/file.hpp"
#include "storage/records.hpp"

namespace snakeladder {

// Numbers the bots and the scenarios of a file, as its rows bring them.
class CsvNames {
 public:
  explicit CsvNames(const CsvFile& file) : file_(file) {}

  // These read the row at which the file stands.
  std::uint16_t entrant(CsvRole name, CsvRole version);
  std::uint16_t scenario();

  // Call it after the last row.
  void finish();
  const std::vector<Entrant>& entrants() const { return entrants_; }
  const std::vector<std::string>& scenarios() const { return scenarios_; }
  // Turns a number that `scenario` gave into an index of `scenarios`, once all rows have been read.
  std::size_t final_scenario(std::size_t number) const {
    return has_too_many_scenarios_ ? 0 : number;
  }

 private:
  const CsvFile& file_;
  std::unordered_map<std::string, std::uint16_t> numbers_;  // by version and name
  std::unordered_map<std::string, std::string> spellings_;  // by skeleton
  std::vector<Entrant> entrants_;
  std::vector<std::string> scenarios_;
  bool has_too_many_scenarios_ = false;
};

}  // namespace snakeladder
