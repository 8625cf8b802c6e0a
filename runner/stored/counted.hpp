#pragma once

#include "storage/database.hpp"

namespace snakeladder {

// Says which of a database's matches count, if its entrants stand as given. Left out are the
// matches of a disqualified bot, those of a removed scenario, and those of other contests.
Counting counting_of(const Database& database, std::span<const Entrant> entrants);

// The SQL views cannot work that out for themselves. So whoever writes calls this, in a
// transaction, after anything that may change which stored matches count.
void store_counting(Database& database);
// Call this if matches that do not count may yet be stored. The next store_counting finds them.
void doubt_stored_counting(Database& database);

// Gives the ferret's steps onto each cell in the matches that count, by scenario and cell.
std::vector<std::vector<std::int64_t>> counted_ferret_steps(const Database& database,
                                                            const Counting& counting);

}  // namespace snakeladder
