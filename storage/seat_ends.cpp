#include "storage/seat_ends.hpp"

#include "engine/replay.hpp"
#include "storage/waiting.hpp"

namespace snakeladder {

std::vector<SeatEnd> seat_ends_by_replay(const Rules& rules, Seat players, Seed seed,
                                         std::string_view replay) {
  std::vector<SeatEnd> ends(players);
  try {
    Playback playback(rules, players, index(seed), replay);
    while (playback.advance()) {
    }
    for (Seat seat = 0; seat < players; ++seat) {
      ends[seat] = SeatEnd::of(playback.game().player(seat));
    }
    return ends;
  } catch (const std::invalid_argument&) {
    return ends;
  }
}

void store_seat_ends(const SqliteConnection& connection) {
  constexpr std::int64_t matches_in_some_seconds = 100'000;
  if (connection.integer("SELECT count(*) FROM matches") > matches_in_some_seconds) {
    warn_of_wait("the database is being migrated, which plays all its replays once");
  }
  // Most seats have the columns' defaults, and need no write.
  const SeatEnd default_end{.algorithm = Algorithm::left_wall};
  Statement update = connection.prepare(
      "UPDATE seats SET killer = ?, algorithm = ? WHERE match_id = ? AND seat = ?");
  Statement row = connection.prepare(R"(
SELECT m.id, seed, moves, players, width, height, apples, start_length, max_ticks, play_out
FROM matches m CROSS JOIN scenarios c ON c.id = m.scenario LEFT JOIN replays ON match_id = m.id)");
  while (row.step()) {
    const Rules rules{row.small(4), row.small(5), row.small(6),
                      row.small(7), row.small(8), row.integer(9) != 0};
    const Seat players = std::min(static_cast<Seat>(row.integer(3)), max_seats);
    int seat = 0;
    for (const SeatEnd& end : seat_ends_by_replay(rules, players, row.id<Seed>(1), row.bytes(2))) {
      if (end != default_end) {
        update.run(end.killer, end.algorithm, row.integer(0), seat);
      }
      ++seat;
    }
  }
}

}  // namespace snakeladder
