#include "runner/cluster/missing_matches.hpp"

#include <set>

#include "runner/base/strings.hpp"
#include "runner/stored/last_call.hpp"
#include "runner/tournament/contest.hpp"
#include "runner/tournament/run.hpp"

namespace snakeladder {
namespace {

// A plan may be vast, so the search for gaps ends after this many missing matches.
constexpr std::int64_t most_looked_at = 100'000;
constexpr std::size_t most_shards_named = 12;

// Gives a text such as "from round 3 on, in shard 1/4, 2/4".
std::string locate_gaps(const Database& database, const Plan& plan, std::int64_t missing) {
  const std::int64_t shards =
      std::max<std::int64_t>(parse_integer(database.settings()["shards"]).value_or(1), 1);
  std::set<std::int64_t> short_shards;
  std::optional<std::int64_t> first_round;
  StoredIds stored({&database});
  Plan::Cursor cursor;
  for (std::int64_t seen = 0; seen < std::min(missing, most_looked_at);) {
    const auto table = plan.next(cursor, {});
    if (!table) {
      break;
    }
    for (int rotation = 0; rotation < std::ssize(table->seats); ++rotation) {
      if (!stored.has(first_match_of(table->id, plan.numbering().stride) + rotation)) {
        ++seen;
        first_round = first_round.value_or(table->round);
        short_shards.insert(table->number % shards);
      }
    }
  }
  std::string rounds = fmt::format("from round {} on", first_round.value_or(0));
  if (shards == 1) {
    return rounds;
  }
  std::vector<std::string> names;
  for (const std::int64_t shard : short_shards) {
    if (names.size() < most_shards_named) {
      names.push_back(fmt::format("{}/{}", shard, shards));
    }
  }
  const bool may_be_more = short_shards.size() > most_shards_named || missing > most_looked_at;
  return fmt::format("{}, in shard {}{}", rounds, joined(names),
                     may_be_more ? " and perhaps others" : "");
}

}  // namespace

std::string describe_missing(const Database& database) {
  if (const std::unique_ptr<Contest> contest = current_contest(database)) {
    const std::int64_t missing = count_missing(contest->setup(), database);
    return missing <= 0
               ? fmt::format("the {} is complete", contest->setup().format->name)
               : fmt::format("{} of the {} still missing; `run` plays them",
                             counted(missing, "match", "matches"), contest->setup().format->name);
  }
  const std::optional<Plan> plan = stored_plan(database);
  if (!plan) {
    return "it has no plan that could be missing anything";
  }
  const std::int64_t missing = count_missing(*plan, {}, {&database});
  if (missing == 0) {
    return "the plan is complete";
  }
  return fmt::format("{} of the plan's {} still missing, {}; `run` or `submit` plays them",
                     counted(missing, "match", "matches"), plan->wanted_matches({}),
                     locate_gaps(database, *plan, missing));
}

}  // namespace snakeladder
