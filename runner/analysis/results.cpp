#include "runner/analysis/results.hpp"

#include "runner/base/strings.hpp"
#include "runner/schedule/plan.hpp"
#include "runner/tournament/contest.hpp"
#include "runner/tournament/current_scenarios.hpp"
#include "runner/tournament/rulings.hpp"
#include "runner/tournament/settings.hpp"
#include "storage/group_gatherer.hpp"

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

std::vector<bool> Results::scenarios_named(const std::optional<std::string>& name) const {
  std::vector<bool> named;
  for (const std::string& scenario : scenarios) {
    named.push_back(name ? scenario == *name
                         : std::ranges::count(removed_scenarios, scenario) == 0);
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
    seats.push_back(
        {{index(seat.entrant), double(place)}, seat.ferret_visits, is_forfeit(seat.death)});
  }
  return {number(match.group), index(match.scenario), seats, match.ended_ms};
}

Results results_in(const Database& database, const std::optional<RankBy>& rank_by,
                   std::int64_t until_ms) {
  const std::unique_ptr<Contest> contest = current_contest(database);
  const MatchRanges ranges = counted_matches(database);
  const bool has_ladder = !contest && holds_ladder_matches(database);
  const auto detail = rank_by ? Database::Detail::results : Database::Detail::places;
  const auto read = [&database, detail, until_ms, ranges](const auto& visit) {
    const auto visit_if_ended = [&](const MatchRecord& match) {
      if (match.ended_ms <= until_ms) {
        visit(match);
      }
    };
    database.for_each_match_in(ranges, detail, visit_if_ended);
  };
  const auto for_each_match = [read, rank_by](const Results::Visitor& visit) {
    std::vector<Results::Seat> seats;
    read([&](const MatchRecord& match) { visit(result_of(match, rank_by, seats)); });
  };
  auto [entrants, warning] = ruled_entrants(database);
  Results results{.source = database.path(),
                  .entrants = std::move(entrants),
                  .for_each_match = for_each_match,
                  .matches = database.count_matches(),
                  .default_prior = {.estimated = has_ladder},
                  .ranges = ranges,
                  .knows_forfeits = true,
                  .has_ladder = has_ladder};
  const std::vector<bool> is_current = current_scenarios(database);
  for (const Scenario& scenario : database.scenarios()) {
    results.scenarios.push_back(scenario.name);
    if (!is_current[index(scenario.id)] && database.has_played(scenario.id)) {
      results.removed_scenarios.push_back(scenario.name);
    }
  }
  if (!warning.empty()) {
    results.notes.push_back(warning);
  }
  if (const auto stages = database.stages(); !stages.empty() && stages.back().kind == tune_kind) {
    const std::optional<ProgressRecord> progress = database.progress();
    results.notes.push_back(
        "this is a tuning run: each row pools all the values that were tried, so the lead says "
        "nothing" +
        (progress ? ". The search's result is " + progress->summary : ""));
  }
  if (contest) {
    GroupGatherer gatherer([&](GroupRecords group) { contest->add(group); });
    read([&](const MatchRecord& match) { gatherer.add(match); });
    gatherer.finish();
    results.contest = contest->standings();
  }
  return results;
}

}  // namespace snakeladder
