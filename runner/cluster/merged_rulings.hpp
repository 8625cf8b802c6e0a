#pragma once

#include <deque>

#include "runner/cluster/compatibility.hpp"

namespace snakeladder {

// The leader of a merge is chosen by its plan, so it may not know of every rename and
// disqualification. These functions gather those from all sources.

// Gives the sources' entrants the latest names that any of them knows.
void agree_on_names(std::deque<MergeSource>& sources, const MergeSource& leader);
// Stores those names. Call it right after the result has got the catalog of the leader's file.
void save_agreed_names(const MergeSource& leader, Database& result);
// A bot that is disqualified in any source is so in the result. Warns if they disagree.
void save_disqualifications(const std::deque<MergeSource>& sources, Database& result);

}  // namespace snakeladder
