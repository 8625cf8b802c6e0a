#include "runner/tournament/fixture.hpp"

#include "runner/tournament/draw.hpp"
#include "runner/tournament/terms.hpp"

namespace snakeladder {

Fixture first_of_group(std::int64_t group, std::int64_t round, std::vector<const Contestant*> table,
                       std::int64_t tournament_seed, std::string_view command) {
  std::vector<std::string_view> names(table.size());
  std::ranges::transform(table, names.begin(), &Contestant::name);
  return {group * std::ssize(table), round,
          group_seed(tournament_seed, command, round, std::move(names)), std::move(table)};
}

Fixture rotated(Fixture fixture, std::int64_t id) {
  const std::int64_t players = std::ssize(fixture.seats);
  std::rotate(fixture.seats.begin(), fixture.seats.begin() + (id - fixture.id + players) % players,
              fixture.seats.end());
  fixture.id = id;
  return fixture;
}

MatchRecord record_of(const Fixture& fixture, MatchResult result, const RankBy& rank_by) {
  MatchRecord record{.id = fixture.id,
                     .round = fixture.round,
                     .seed = fixture.seed,
                     .ticks = result.ticks,
                     .replay = std::move(result.replay),
                     .ferret_trail = std::move(result.ferret_trail)};
  record.seats.reserve(fixture.seats.size());
  for (Seat seat = 0; seat < fixture.seats.size(); ++seat) {
    SeatRecord& row = record.seats.emplace_back(seat_record(result.scores[seat]));
    row.entrant = fixture.seats[seat]->entrant;
    row.place = place_of(seat, result.scores, rank_by);
    if (result.epilogues.empty()) {
      continue;
    }
    Epilogue& epilogue = result.epilogues[seat];
    row.cpu_us = epilogue.processor_time / std::chrono::microseconds(1);
    if (is_forfeit(result.scores[seat].death)) {
      record.forfeits.push_back({row.entrant, row.death, record.id, std::move(epilogue.how),
                                 std::move(epilogue.last_errors)});
    }
  }
  return record;
}

}  // namespace snakeladder
