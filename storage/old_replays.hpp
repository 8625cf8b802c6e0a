#pragma once

#include "storage/database.hpp"

namespace snakeladder {

// These concern the replays and logs of the matches that ended before a time, given in milliseconds
// since 1970.

struct OldReplays {
  std::int64_t matches = 0;
  std::int64_t bytes = 0;
};
OldReplays count_old_replays(const Database& database, std::int64_t before_ms);

// It commits a stretch of matches at a time, and pauses between them, so a runner can go on.
void drop_old_replays(Database& database, std::int64_t before_ms);

}  // namespace snakeladder
