#pragma once

#include <deque>

#include "runner/cluster/compatibility.hpp"

namespace snakeladder {

// A ruling does not lengthen a plan, so any source of a merge may be the only one to know of it.

// Gives the sources' entrants the latest names that any of them knows.
void agree_on_names(std::deque<MergeSource>& sources, const MergeSource& leader);
// Call it when the result has just got the catalog of the leader's file.
void save_agreed_names(const MergeSource& leader, Database& result);
// A bot that is disqualified in any source is so in the result. Warns if they disagree.
void save_disqualifications(const std::deque<MergeSource>& sources, Database& result);

}  // namespace snakeladder
