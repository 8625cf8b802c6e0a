#pragma once

#include "storage/editor.hpp"

namespace snakeladder {

// Adds results inside the caller's transaction.
class Inserter {
 public:
  // The database must have its scenarios.
  explicit Inserter(Database& database);

  void add(const MatchRecord& match);
  void add(const RatingPoint& point);
  void add_ferret_visits(ScenarioId scenario, int cell, std::int64_t visits);

  // Call it before each commit. The ferret's steps and each call's totals are summed until then,
  // since a row for each step would swamp the file.
  void write_sums();

 private:
  struct Totals {
    std::int64_t matches = 0;
    std::int64_t forfeits = 0;
  };

  CallId call_of(const MatchRecord& match);
  void add_seats(const MatchRecord& match);
  // `Text` says how the bytes are stored: it is std::string_view or Blob.
  template <typename Text>
  std::int64_t text_id(std::string_view bytes);
  std::optional<std::int64_t> metric_name_id(EntrantId entrant, const std::string& name);

  Editor editor_;
  const SqliteConnection& connection_;
  Statement match_;
  Statement replay_;
  Statement seat_;
  Statement two_seats_;
  Statement forfeit_;
  Statement find_text_;
  Statement text_;
  Statement rating_;
  Statement totals_;
  Statement metric_;
  Statement log_;
  Statement trial_params_;
  std::map<EntrantId, std::map<std::string, std::int64_t>> metric_names_;
  std::map<std::shared_ptr<const Call>, CallId> call_ids_;
  std::map<CallId, Totals> unwritten_totals_;
  std::vector<std::vector<std::int64_t>> unwritten_visits_;  // by scenario and cell
};

}  // namespace snakeladder
