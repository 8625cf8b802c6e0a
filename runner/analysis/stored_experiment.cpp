#include "runner/analysis/stored_experiment.hpp"

#include <nlohmann/json.hpp>

#include "runner/analysis/tune_history.hpp"
#include "runner/base/strings.hpp"
#include "runner/bots/variant.hpp"
#include "runner/schedule/match_queue.hpp"
#include "runner/stored/settings.hpp"

namespace snakeladder {
namespace {

constexpr const char* copies_key = "pool_copies";
constexpr const char* sweep_rounds_key = "sweep_rounds";
constexpr const char* sweep_objective_key = "sweep_objective";
constexpr const char* tune_start_key = "tune_start";

void require_sound_experiment(const Database& database, bool is_sound) {
  if (!is_sound) {
    database.refuse_damaged("the table stages, rosters or settings");
  }
}

nlohmann::json field_of_state(const StageRecord& stage, const char* key) {
  const auto state = nlohmann::json::parse(stage.state, nullptr, false);
  return state.contains(key) ? state[key] : nlohmann::json();
}

// Of two scenarios with one name, at most one has played.
std::vector<Scenario> scenarios_of_pool(const Database& database, const StageRecord& stage) {
  const std::vector<Scenario> all = database.scenarios();
  std::vector<Scenario> scenarios;
  for (const nlohmann::json& name : field_of_state(stage, "scenarios")) {
    const Scenario* found = nullptr;
    for (const Scenario& scenario : all) {
      if (name == scenario.name && (found == nullptr || !database.has_played(found->id))) {
        found = &scenario;
      }
    }
    if (found == nullptr) {
      database.refuse_damaged("the table stages");
    }
    scenarios.push_back(*found);
  }
  return scenarios;
}

OpponentPool stored_pool(const Database& database, const StageRecord& stage) {
  const TournamentSettings settings = TournamentSettings::of(database);
  const auto candidates = static_cast<std::int64_t>(candidates_in(database, stage));
  OpponentPool::Setup setup{.command = stage.kind,
                            .opponents = {stage.roster.begin() + candidates, stage.roster.end()},
                            .scenarios = scenarios_of_pool(database, stage),
                            .candidates = candidates,
                            .stride = settings.players,
                            .seed = settings.seed,
                            .first_group = GroupId{stage.first_group},
                            .entrants = database.entrants(),
                            .copies = static_cast<std::size_t>(
                                parse_integer(database.settings()[copies_key]).value_or(-1)),
                            .first_round = stage.first_round};
  const auto can_be_seated = [&](const Scenario& scenario) {
    return scenario.players >= 2 && scenario.players - 1 <= std::ssize(setup.opponents);
  };
  require_sound_experiment(database, setup.copies < setup.opponents.size() &&
                                         !setup.scenarios.empty() &&
                                         std::ranges::all_of(setup.scenarios, can_be_seated));
  return OpponentPool(std::move(setup));
}

Entrants candidates_of(const OpponentPool& pool, const StageRecord& stage) {
  return {stage.roster.begin(), stage.roster.begin() + pool.setup().candidates};
}

void tell_of_stored_matches(Scheduler& scheduler, const Database& database, int stride) {
  MatchQueue queue(
      scheduler, stride, [](MatchId /*id*/) { return true; }, [] { return true; });
  queue.resume([&](const MatchQueue::MatchVisitor& visit) {
    database.for_each_match(
        scheduler.needs_figures() ? Database::Detail::results : Database::Detail::places, visit);
  });
}

}  // namespace

StoredSettings settings_of_sweep(std::size_t copies, std::int64_t rounds, Objective objective) {
  return {{copies_key, std::to_string(copies)},
          {sweep_rounds_key, std::to_string(rounds)},
          {sweep_objective_key, std::string(name(objective))}};
}

StoredSettings settings_of_search(std::size_t copies, const Params& start) {
  return {{copies_key, std::to_string(copies)}, {tune_start_key, params_json(start)}};
}

std::size_t candidates_in(const Database& database, const StageRecord& stage) {
  // Only a test of two bots that meet each other has no state.
  const nlohmann::json stored = field_of_state(stage, "candidates");
  const std::size_t candidates = stored.is_number_unsigned() ? stored.get<std::size_t>() : 1;
  require_sound_experiment(database, candidates > 0 && candidates < stage.roster.size());
  return candidates;
}

std::optional<StoredSweep> stored_sweep_in(const Database& database, const StageRecord& stage,
                                           std::span<const std::string> names) {
  StoredSettings settings = database.settings();
  const std::optional<std::int64_t> rounds = parse_integer(settings[sweep_rounds_key]);
  const auto objective = find_keyword(settings[sweep_objective_key], objective_names);
  if (!rounds || !objective) {
    return std::nullopt;
  }
  const OpponentPool pool = stored_pool(database, stage);
  require_sound_experiment(database, *rounds > 0 && *rounds <= most_swept_matches /
                                                                   pool.tables_in_round() /
                                                                   pool.setup().candidates);
  StoredSweep sweep{static_cast<Objective>(*objective)};
  const Entrants candidates = candidates_of(pool, stage);
  SweepScheduler scheduler(pool, candidates, *rounds, sweep.objective);
  tell_of_stored_matches(scheduler, database, pool.setup().stride);
  for (std::size_t at = 0; at < candidates.size(); ++at) {
    sweep.rows.push_back(
        {.bot = names[index(candidates[at])], .figures = scheduler.figures(at, {})});
  }
  sweep.matches_left = scheduler.matches_left();
  return sweep;
}

std::optional<TuneOutcome> stored_search_in(const Database& database, const StageRecord& stage) {
  const std::string stored_start = database.settings()[tune_start_key];
  std::optional<TuneRequest> request = repeatable_search(stage);
  if (!request || stored_start.empty()) {
    return std::nullopt;
  }
  const Params start = params_from_json(stored_start);
  for (ParamRange& range : request->ranges) {
    const auto value = start.find(range.name);
    require_sound_experiment(database, range.low < range.high && value != start.end() &&
                                           value->second.kind != ParamValue::Kind::word);
    if (value->second.kind == ParamValue::Kind::boolean) {
      range.kind = ParamRange::Kind::boolean;
    }
  }
  const OpponentPool pool = stored_pool(database, stage);
  require_sound_experiment(database, !request->ranges.empty() && pool.setup().candidates <= 2);
  const TunePlan plan = TunePlan::of(*request, pool, earlier_searches(database, pool, *request));
  TuneScheduler scheduler(pool, candidates_of(pool, stage), request->ranges, start, plan);
  tell_of_stored_matches(scheduler, database, pool.setup().stride);
  return TuneOutcome::of(scheduler, *request, start, database.count_matches());
}

}  // namespace snakeladder
