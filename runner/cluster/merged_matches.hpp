#pragma once

#include <deque>

#include "runner/cluster/compatibility.hpp"

namespace snakeladder {

// Copies the sources' matches into `result`, each id once, with their calls, the ferret's visits
// and the rating history. `result` must have the leader's catalog already. `first_is_output` says
// that the first source is the file which the result is to replace.
MergeFindings merge_matches(const std::deque<MergeSource>& sources, const MergeSource& leader,
                            Database& result, bool first_is_output);

}  // namespace snakeladder
