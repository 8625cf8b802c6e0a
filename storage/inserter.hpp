#pragma once

#include "storage/database.hpp"

namespace snakeladder {

// Adds results inside the caller's transaction.
class Inserter {
 public:
  // The database must have its scenarios.
  explicit Inserter(Database& database);

  void add(const MatchRecord& match);
  void add(const RatingPoint& point);
  void add_ferret_visits(ScenarioId scenario, int cell, std::int64_t visits);

  // Call before each commit. Visits are summed until then: a row a step would swamp the file.
  void write_ferret_visits();

 private:
  template <typename Text>
  std::int64_t text_id(std::string_view bytes);
  std::optional<std::int64_t> metric_name_id(EntrantId entrant, const std::string& name);

  const SqliteConnection& connection_;
  std::vector<Scenario> scenarios_;
  Statement match_;
  Statement replay_;
  Statement seat_;
  Statement forfeit_;
  Statement find_text_;
  Statement text_;
  Statement rating_;
  Statement ferret_;
  Statement metric_;
  Statement log_;
  Statement trial_params_;
  std::map<EntrantId, std::map<std::string, std::int64_t>> metric_names_;
  std::vector<std::vector<std::int64_t>> visits_;  // by scenario and cell
};

}  // namespace snakeladder
