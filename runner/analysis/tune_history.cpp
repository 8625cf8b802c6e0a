#include "runner/analysis/tune_history.hpp"

#include <nlohmann/json.hpp>

#include "runner/base/strings.hpp"
#include "runner/bots/variant.hpp"
#include "runner/schedule/match_queue.hpp"
#include "runner/schedule/table_results.hpp"
#include "storage/group_gatherer.hpp"

namespace snakeladder {
namespace {

// A search that is cut short goes on by proposing its trials again. Raise this whenever the tuner
// would propose other ones, so that a stored search then counts as an earlier one.
constexpr int tuner_revision = 3;

struct TuneState {
  TuneRequest request;
  std::string scenarios;
  int revision = 0;
};

// A boolean's range reads as the whole numbers 0 and 1. A damaged state gives nothing.
std::optional<TuneState> parse_tune_state(const std::string& text) {
  try {
    const auto json = nlohmann::json::parse(text);
    TuneState state{{{}, json.at("budget")}, json.at("scenarios").dump(), json.value("tuner", 0)};
    for (const nlohmann::json& range : json.at("ranges")) {
      state.request.ranges.push_back(
          {range.at("name"), range.at("low"), range.at("high"),
           range.at("whole").get<bool>() ? ParamRange::Kind::integer : ParamRange::Kind::decimal});
    }
    const auto objective = find_keyword(json.value("objective", "score"), objective_names);
    state.request.objective = static_cast<Objective>(objective.value_or(0));
    const bool is_sound =
        objective && state.request.budget > 0 && state.request.budget <= TuneRequest::most_budget;
    return is_sound ? std::optional(std::move(state)) : std::nullopt;
  } catch (const nlohmann::json::exception&) {
    return std::nullopt;
  }
}

// Gives the stage's budget and its ranges, in the order of `present`.
TuneRequest request_of(const Database& database, const StageRecord& stage,
                       std::span<const ParamRange> present) {
  const TuneRequest stored = parse_tune_state(stage.state).value_or(TuneState()).request;
  TuneRequest request{{}, stored.budget};
  for (const ParamRange& range : present) {
    const auto found = std::ranges::find(stored.ranges, range.name, &ParamRange::name);
    if (found == stored.ranges.end()) {
      database.refuse_damaged("the table stages");
    }
    request.ranges.push_back(range.kind == ParamRange::Kind::boolean ? range : *found);
  }
  return request;
}

std::vector<double> values_played(const Database& database, const MatchRecord& match, EntrantId bot,
                                  std::span<const ParamRange> ranges) {
  Params params;
  for (const auto& [seat, json] : match.trial_params) {
    if (match.seats[seat].entrant == bot) {
      params = params_from_json(json);
    }
  }
  std::vector<double> values;
  for (const ParamRange& range : ranges) {
    if (!params.contains(range.name)) {
      database.refuse_damaged(fmt::format("match {}", number(match.id)));
    }
    values.push_back(params.at(range.name).as_number());
  }
  return values;
}

// Reads a stage's tables in their order, up to the first that was not finished.
std::vector<StoredTrial> tables_played(const Database& database, const OpponentPool& pool,
                                       GroupId end, const TuneRequest& request) {
  const int stride = pool.setup().stride;
  TableResults results(pool, true, request.objective);
  std::vector<StoredTrial> trials;
  StoredTrial next;
  GroupGatherer gatherer([&](GroupRecords matches) {
    const Group group = group_of(matches.front(), stride);
    const auto values_of = [&](EntrantId bot) {
      return values_played(database, matches.front(), bot, request.ranges);
    };
    const bool is_first_side = pool.turn_of(group.id).candidate == 0;
    (is_first_side ? next.first : next.second) = values_of(group.seats.front());
    if (results.sides_meet()) {
      next.second = values_of(group.seats.back());
    }
    results.add({group, matches});
    const std::optional<TableResults::Outcome> table = results.take();
    if (table) {
      trials.push_back({next.first, next.second, results.lead_in(*table), table->matches});
    }
  });
  database.for_each_match(
      Database::Detail::results, [&](const MatchRecord& match) { gatherer.add(match); },
      {first_match_of(pool.setup().first_group, stride), first_match_of(end, stride)});
  gatherer.finish();
  return trials;
}

}  // namespace

std::string tune_state(const TuneRequest& request, std::int64_t candidates,
                       const std::string& scenarios_json) {
  std::vector<std::string> each;
  for (const auto& [name, low, high, kind] : request.ranges) {
    each.push_back(fmt::format(R"({{"name":"{}","low":{},"high":{},"whole":{}}})", name, low, high,
                               kind != ParamRange::Kind::decimal));
  }
  // A stored search is known by this text, and those for the score were stored without an
  // objective.
  const std::string objective = is_margin(request.objective)
                                    ? fmt::format(R"(,"objective":"{}")", name(request.objective))
                                    : "";
  return fmt::format(R"({{"candidates":{},"scenarios":{},"budget":{},"ranges":[{}],"tuner":{}{}}})",
                     candidates, scenarios_json, request.budget, joined(each, ","), tuner_revision,
                     objective);
}

std::optional<TuneRequest> repeatable_search(const StageRecord& stage) {
  const std::optional<TuneState> state = parse_tune_state(stage.state);
  return state && state->revision == tuner_revision ? std::optional(state->request) : std::nullopt;
}

bool continues_tuning(const StageRecord& stored, const StageRecord& wanted) {
  const std::optional<TuneState> before = parse_tune_state(stored.state);
  const std::optional<TuneState> now = parse_tune_state(wanted.state);
  const bool is_alike = stored.roster == wanted.roster && stored.scenario == wanted.scenario &&
                        before && now && before->scenarios == now->scenarios &&
                        before->request.parameters() == now->request.parameters();
  if (is_alike && before->request.objective != now->request.objective) {
    refuse(
        "the database holds a tuning run for --objective {}, not {}; give another file with --db",
        name(before->request.objective), name(now->request.objective));
  }
  return is_alike;
}

std::vector<EarlierSearch> earlier_searches(const Database& database, const OpponentPool& pool,
                                            const TuneRequest& request) {
  const std::vector<StageRecord> stages = database.stages();
  std::vector<EarlierSearch> searches;
  for (std::size_t at = 0; at + 1 < stages.size(); ++at) {
    OpponentPool::Setup setup = pool.setup();
    setup.first_group = GroupId{stages[at].first_group};
    searches.push_back({request_of(database, stages[at], request.ranges),
                        tables_played(database, OpponentPool(std::move(setup)),
                                      GroupId{stages[at + 1].first_group}, request)});
  }
  return searches;
}

}  // namespace snakeladder
