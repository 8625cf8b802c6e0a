#pragma once

#include "runner/cluster/merge.hpp"
#include "runner/stored/settings.hpp"

namespace snakeladder {

// One of the databases of a merge.
struct MergeSource {
  explicit MergeSource(const fs::path& file);

  Database database;
  TournamentSettings settings;
  Registry registry;
  std::vector<StageRecord> stages;

  // Gives the number of stages, and the rounds of the last.
  std::pair<std::size_t, std::int64_t> plan_length() const;
  // Counts the names that its bots have given up.
  std::size_t former_names() const;
  // Renames its bots wherever `source` knows of a rename that this one does not.
  void take_names_from(const MergeSource& source);
};

// Throws std::invalid_argument unless an id means the same match in both.
void require_compatible(const MergeSource& source, const MergeSource& leader, Lineage lineage);

}  // namespace snakeladder
