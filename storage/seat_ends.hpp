// Formats 1 and 2 did not store a seat's killer and algorithm, so these are found in its replay.
#pragma once

#include "storage/records.hpp"
#include "storage/sqlite.hpp"

namespace snakeladder {

constexpr int first_format_with_seat_ends = 3;

// Gives an end for each seat. If the replay is missing or damaged, the ends are empty, so that the
// match's results can still be read.
std::vector<SeatEnd> seat_ends_by_replay(const Rules& rules, Seat players, Seed seed,
                                         std::string_view replay);

// Fills the columns `killer` and `algorithm` of a file that is being migrated.
void store_seat_ends(const SqliteConnection& connection);

}  // namespace snakeladder
