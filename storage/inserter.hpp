#pragma once

#include "storage/database.hpp"

namespace snakeladder {

// Adds results inside the caller's transaction.
class Inserter {
 public:
  // The database must have its scenarios.
  explicit Inserter(const Database& database);

  void add(const MatchRecord& match);
  void add(const RatingPoint& point);
  void add_ferret_visits(ScenarioId scenario, int cell, std::int64_t visits);

  // Call before each commit. Visits are summed until then: a row a step would swamp the file.
  void write_ferret_visits();

 private:
  std::int64_t text_id(const std::string& text);

  std::vector<Scenario> scenarios_;
  Statement match_;
  Statement replay_;
  Statement seat_;
  Statement forfeit_;
  Statement find_text_;
  Statement text_;
  Statement rating_;
  Statement ferret_;
  std::vector<std::vector<std::int64_t>> visits_;  // by scenario and cell
};

}  // namespace snakeladder
