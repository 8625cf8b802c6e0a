#include "runner/analysis/results.hpp"

#include "runner/schedule/plan.hpp"
#include "runner/tournament/settings.hpp"

namespace snakeladder {
namespace {

bool holds_ladder_matches(const Database& database) {
  const int players = TournamentSettings::of(database).players;
  const std::vector<StageRecord> stages = database.stages();
  for (std::size_t at = 0; at < stages.size(); ++at) {
    MatchRange range{first_match_of(GroupId{stages[at].first_group}, players)};
    if (at + 1 < stages.size()) {
      range.end = first_match_of(GroupId{stages[at + 1].first_group}, players);
    }
    if (stages[at].kind == ladder_kind && !database.match_ids(range, 1).empty()) {
      return true;
    }
  }
  return false;
}

}  // namespace

void seats_of(const MatchRecord& match, const std::optional<RankBy>& rank_by,
              std::vector<Results::Seat>& seats) {
  thread_local std::vector<Score> scores;
  if (rank_by) {
    scores.assign(match.seats.begin(), match.seats.end());
  }
  seats.clear();
  for (const SeatRecord& seat : match.seats) {
    const int place = rank_by ? place_of(seats.size(), scores, *rank_by) : seat.place;
    seats.push_back({{index(seat.entrant), double(place)}, seat.ferret_visits});
  }
}

Results results_in(const Database& database, const std::optional<RankBy>& rank_by,
                   std::int64_t until_ms) {
  const auto for_each_match = [&database, rank_by, until_ms](const Results::Visitor& visit) {
    std::vector<Results::Seat> seats;
    const auto detail = rank_by ? Database::Detail::results : Database::Detail::places;
    database.for_each_match(detail, [&](const MatchRecord& match) {
      if (match.ended_ms <= until_ms) {
        seats_of(match, rank_by, seats);
        visit(number(match.group), seats);
      }
    });
  };
  return {database.path(),
          database.entrants(),
          for_each_match,
          database.count_matches(),
          {.estimated = holds_ladder_matches(database)}};
}

}  // namespace snakeladder
