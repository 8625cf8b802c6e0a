#include "runner/schedule/contest.hpp"

#include "runner/rating/pair_totals.hpp"

namespace snakeladder {

std::unique_ptr<Contest> Contest::make(const ContestSetup& setup) {
  return setup.format->make_contest(setup);
}

GroupId Contest::id_of(std::int64_t round, std::int64_t table, std::int64_t group) const {
  return GroupId{number(setup_.first_group) +
                 ((round * shape_.tables_in_round + table) * shape_.groups_at_table + group) *
                     ids_for_group(setup_.players(), setup_.stride)};
}

std::int64_t Contest::all_matches() const {
  std::int64_t tables = 0;
  for (std::int64_t round = 0; round < rounds(); ++round) {
    tables += tables_played_in(round);
  }
  return tables * shape_.groups_at_table * setup_.players();
}

void Contest::add(std::span<const MatchRecord> group) {
  if (std::ssize(group) != setup_.players() || !owns(group.front().group)) {
    return;
  }
  const std::int64_t table_number = (number(group.front().group) - number(setup_.first_group)) /
                                    ids_for_group(setup_.players(), setup_.stride) /
                                    shape_.groups_at_table;
  TableProgress& table = tables_[table_number];
  for (const MatchRecord& match : group) {
    for (const SeatRecord& seat : match.seats) {
      Tally& tally = table.result[seat.entrant];
      tally.forfeits += is_forfeit(seat.death) ? 1 : 0;
      for (const SeatRecord& other : match.seats) {
        tally.half_points +=
            &other != &seat ? std::int64_t(2 * score_against(seat.place, other.place)) : 0;
      }
    }
  }
  ++table.groups;
  if (table.groups == shape_.groups_at_table) {
    ++tables_ended_[table_number / shape_.tables_in_round];
  }
}

bool Contest::has_ended(std::int64_t round) const {
  const auto ended = tables_ended_.find(round);
  return (ended != tables_ended_.end() ? ended->second : 0) >= tables_played_in(round);
}

const Contest::TableResult* Contest::result_at(std::int64_t round, std::int64_t table) const {
  const auto found = tables_.find(round * shape_.tables_in_round + table);
  return found != tables_.end() && found->second.groups == shape_.groups_at_table
             ? &found->second.result
             : nullptr;
}

ContestStandings Contest::empty_standings() const {
  ContestStandings standings{.format = setup_.format, .roster = setup_.roster, .rounds = rounds()};
  while (standings.rounds_ended < rounds() && has_ended(standings.rounds_ended)) {
    ++standings.rounds_ended;
  }
  return standings;
}

}  // namespace snakeladder
