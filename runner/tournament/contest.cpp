#include "runner/tournament/contest.hpp"

#include <algorithm>

#include "runner/base/console.hpp"
#include "runner/base/strings.hpp"
#include "runner/schedule/contest_scheduler.hpp"
#include "runner/stored/last_call.hpp"
#include "runner/stored/settings.hpp"
#include "runner/tournament/roster.hpp"
#include "storage/editor.hpp"
#include "storage/group_gatherer.hpp"

namespace snakeladder {

PlannedContest plan_contest(const Config& config, std::span<const Contestant> bots,
                            std::vector<StageRecord>& stages, Numbering numbering) {
  ContestSetup setup{config.format, roster_of(config, bots),
                     find_or_add_scenarios(numbering.scenarios, config.scenarios()), config.rounds,
                     numbering.stride};
  // A contest that more rounds can lengthen keeps ids for all that it may come to have.
  const bool rounds_are_groups = config.format->rounds_are_groups;
  ContestSetup longest = setup;
  longest.rounds = rounds_are_groups ? config.rounds : config.format->most_rounds;
  StageRecord wanted{.kind = std::string(config.format->name),
                     .roster = setup.roster,
                     .state = fmt::format(R"({{"scenario_ids":[{}],"rank_by":"{}","groups":{}}})",
                                          scenario_ids(setup.scenarios), describe(config.rank_by),
                                          rounds_are_groups ? config.rounds : 1),
                     .group_ids = number(Contest::make(longest)->end_of_ids())};
  auto stage = std::ranges::find_if(stages, [&](const StageRecord& one) {
    return one.kind == wanted.kind && one.roster == wanted.roster && one.state == wanted.state;
  });
  if (stage == stages.end()) {
    wanted.first_group = number(numbering.first_free_group(stages));
    stage = stages.insert(stages.end(), wanted);
  }
  setup.first_group = GroupId{stage->first_group};
  return {std::move(setup), static_cast<std::size_t>(stage - stages.begin())};
}

void begin_contest(Database& database, const Config& config, std::span<const Contestant> bots) {
  std::vector<StageRecord> stages = database.stages();
  const std::size_t known = stages.size();
  const auto [setup, stage] = plan_contest(config, bots, stages, numbering_of(database));
  if (stage >= known && known > 0) {
    say("note: the bots, their versions or the rules are not those of the stored matches, so this "
        "{} starts from its first round. Those matches stay, but are not in its ranking",
        config.format->name);
  }
  Editor(database).save_stages(stages);
  save_wanted_plan(database,
                   {{.kind = stages[stage].kind, .end_round = config.rounds}, setup.scenarios});
  save_current_contest(database, stage);
}

std::int64_t count_missing(const ContestSetup& setup, const Database& database) {
  // How long a contest is may depend on its results.
  const std::unique_ptr<Contest> contest = Contest::make(setup);
  GroupGatherer gatherer([&](GroupRecords group) { contest->add(group); });
  database.for_each_match(
      Database::Detail::places, [&](const MatchRecord& match) { gatherer.add(match); },
      contest->match_ids());
  gatherer.finish();
  return contest->all_matches() - database.count_matches(contest->match_ids());
}

void play_contest(const Driver::Setup& setup, std::span<const Contestant> contestants) {
  const std::unique_ptr<Contest> contest = current_contest(setup.database);
  const std::int64_t missing = count_missing(contest->setup(), setup.database);
  if (missing <= 0) {
    say("nothing to play: all {} are stored",
        counted(setup.database.count_matches(contest->match_ids()), "match", "matches"));
    return;
  }
  ContestScheduler scheduler(*contest, setup.settings.seed, setup.database.entrants());
  Driver(setup, scheduler, contestants).play(missing);
}

void require_plan_in_advance(const Config& config, std::string_view way) {
  if (config.format->is_contest()) {
    refuse(
        "{}: {} cannot play format = \"{}\": each round is paired by all results of the round "
        "before, which no shard has. Use `snakeladder run` on one machine",
        config.file.string(), way, config.format->name);
  }
}

}  // namespace snakeladder
