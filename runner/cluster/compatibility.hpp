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

  // The one with the longest plan leads: its ids and settings are the result's. Of equal ones, it
  // is the one that knows of most renamings.
  std::pair<std::size_t, std::int64_t> plan_length() const;
  std::size_t former_names() const;
  // Calls its bots as that source does, if they have been renamed there.
  void take_names_from(const MergeSource& source);
};

// Throws std::invalid_argument unless an id means the same match in both.
void require_compatible(const MergeSource& source, const MergeSource& leader, Lineage lineage);

}  // namespace snakeladder
