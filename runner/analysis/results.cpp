#include "runner/analysis/results.hpp"

#include "runner/base/strings.hpp"
#include "runner/bots/version_in_store.hpp"
#include "runner/config/factors.hpp"
#include "runner/schedule/plan.hpp"
#include "runner/stored/counted.hpp"
#include "runner/stored/last_call.hpp"
#include "runner/stored/rulings.hpp"
#include "runner/stored/settings.hpp"
#include "storage/group_gatherer.hpp"

namespace snakeladder {
namespace {

bool holds_ladder_matches(const Database& database) {
  const int stride = TournamentSettings::of(database).players;
  const std::vector<StageRecord> stages = database.stages();
  for (std::size_t at = 0; at < stages.size(); ++at) {
    if (stages[at].kind == ladder_kind &&
        !database.match_ids(match_ids_of_stage(stages, at, stride), 1).empty()) {
      return true;
    }
  }
  return false;
}

}  // namespace

Counting Results::counting_for(const ScenarioChoice& choice,
                               std::span<const std::string> excluded) const {
  Counting narrowed = counting;
  for (const std::string& word : excluded) {
    const std::vector<EntrantId> named = find_entrants(word);
    narrowed.entrants_left_out.insert(named.begin(), named.end());
  }
  if (!choice.is_made()) {
    return narrowed;
  }
  const std::vector<std::string> chosen = scenarios_chosen(choice);
  narrowed.scenarios_left_out.clear();
  for (std::size_t id = 0; id < scenarios.size(); ++id) {
    if (std::ranges::count(chosen, scenarios[id]) == 0) {
      narrowed.scenarios_left_out.insert(static_cast<ScenarioId>(id));
    }
  }
  return narrowed;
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

std::vector<std::string> Results::scenarios_chosen(const ScenarioChoice& choice) const {
  if (choice.is_exact) {
    return choice.words;
  }
  std::vector<std::string> all = scenario_names();
  std::vector<std::string> current = all;
  for (const ScenarioId removed : counting.scenarios_left_out) {
    std::erase(current, scenarios[index(removed)]);
  }
  if (!choice.is_made()) {
    return current;
  }
  std::set<std::string> chosen;
  for (const std::string& word : choice.words) {
    std::vector<std::string> called = scenarios_called(word, current);
    if (called.empty()) {
      called = scenarios_called(word, all);
    }
    if (called.empty()) {
      refuse("{} has no scenario \"{}\"{}", source, word, suggest_scenario(word, all));
    }
    chosen.insert(called.begin(), called.end());
  }
  std::erase_if(all, [&](const std::string& name) { return !chosen.contains(name); });
  return all;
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
  auto [registry, warning, specs] = registry_for_reading(database);
  const Counting counting = counting_of(database, registry.entrants);
  const bool has_ladder = !contest && holds_ladder_matches(database);
  const auto detail = rank_by ? Database::Detail::results : Database::Detail::places;
  const auto read = [&database, detail, until_ms, ranges = counting.ranges](const auto& visit) {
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
  Results results{.source = database.path(),
                  .registry = std::move(registry),
                  .for_each_match = for_each_match,
                  .matches = database.count_matches(),
                  .default_prior = {.estimated = has_ladder},
                  .counting = counting,
                  .knows_forfeits = true,
                  .has_ladder = has_ladder,
                  .version_in_store = version_in_store_of(database)};
  results.boards = database.scenarios();
  for (const Scenario& scenario : results.boards) {
    results.scenarios.push_back(scenario.name);
  }
  if (!warning.empty()) {
    results.notes.push_back(warning);
  }
  std::ranges::move(notes_on_samples(database), std::back_inserter(results.notes));
  const std::vector<StageRecord> stages = database.stages();
  results.is_experiment = !stages.empty() && is_experiment(stages.back());
  if (results.is_experiment && stages.back().kind == tune_kind) {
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
