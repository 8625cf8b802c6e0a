#include "runner/analysis/results.hpp"

#include "runner/base/strings.hpp"
#include "runner/schedule/plan.hpp"
#include "runner/tournament/settings.hpp"

namespace snakeladder {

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

std::vector<bool> Results::scenarios_named(const std::optional<std::string>& name) const {
  std::vector<bool> named;
  for (const std::string& scenario : scenarios) {
    named.push_back(scenario == name.value_or(scenario));
  }
  if (name && std::ranges::count(named, true) == 0) {
    const std::vector<std::string> names = scenario_names();
    refuse("{} has no scenario \"{}\"{}", source, *name,
           suggestion(*name, std::vector<std::string_view>(names.begin(), names.end())));
  }
  return named;
}

std::vector<std::string> Results::scenario_names() const {
  std::vector<std::string> names;
  for (const std::string& name : scenarios) {
    if (std::ranges::count(names, name) == 0) {
      names.push_back(name);
    }
  }
  return names;
}

Results::Match result_of(const MatchRecord& match, const std::optional<RankBy>& rank_by,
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
  return {number(match.group), index(match.scenario), seats};
}

Results results_in(const Database& database, const std::optional<RankBy>& rank_by,
                   std::int64_t until_ms) {
  const auto for_each_match = [&database, rank_by, until_ms](const Results::Visitor& visit) {
    std::vector<Results::Seat> seats;
    const auto detail = rank_by ? Database::Detail::results : Database::Detail::places;
    database.for_each_match(detail, [&](const MatchRecord& match) {
      if (match.ended_ms <= until_ms) {
        visit(result_of(match, rank_by, seats));
      }
    });
  };
  std::vector<std::string> scenarios;
  for (const Scenario& scenario : database.scenarios()) {
    scenarios.push_back(scenario.name);
  }
  return {database.path(),
          database.entrants(),
          for_each_match,
          database.count_matches(),
          {.estimated = holds_ladder_matches(database)},
          scenarios};
}

}  // namespace snakeladder
