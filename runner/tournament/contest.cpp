#include "runner/tournament/contest.hpp"

#include <algorithm>
#include <set>

#include "runner/base/console.hpp"
#include "runner/base/hash.hpp"
#include "runner/base/strings.hpp"
#include "runner/schedule/contest_scheduler.hpp"
#include "runner/tournament/settings.hpp"

namespace snakeladder {
namespace {

// A Swiss draws its first round by lot, so the config's order changes nothing.
Entrants seeded_roster(const Config& config, std::span<const Contestant> bots) {
  std::vector<std::pair<std::uint64_t, EntrantId>> lots;
  for (const Contestant& bot : bots) {
    lots.emplace_back(config.format == Format::knockout
                          ? lots.size()
                          : hash_as_number(fmt::format("{} {}", config.seed, bot.first_name())),
                      bot.entrant);
  }
  std::ranges::sort(lots);
  Entrants roster(lots.size());
  std::ranges::transform(lots, roster.begin(), [](const auto& lot) { return lot.second; });
  return roster;
}

MatchRange matches_of(const Contest& contest) {
  return {first_match_of(contest.setup().first_group, contest.setup().stride),
          first_match_of(contest.end_of_ids(), contest.setup().stride)};
}

}  // namespace

PlannedContest plan_contest(const Config& config, std::span<const Contestant> bots,
                            std::vector<StageRecord>& stages, Numbering numbering) {
  ContestSetup setup{config.format, seeded_roster(config, bots),
                     find_or_add_scenarios(numbering.scenarios, config.scenarios()), config.rounds,
                     numbering.stride};
  // A Swiss keeps ids for all the rounds that it may come to have.
  ContestSetup longest = setup;
  longest.rounds = config.format == Format::swiss ? most_swiss_rounds : config.rounds;
  StageRecord wanted{.kind = std::string(name(config.format)),
                     .end_round = number(Contest::make(longest)->end_of_ids()),
                     .roster = setup.roster,
                     .state = fmt::format(R"({{"scenario_ids":[{}],"rank_by":"{}","groups":{}}})",
                                          scenario_ids(setup.scenarios), describe(config.rank_by),
                                          config.format == Format::knockout ? config.rounds : 1)};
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

void begin_contest(const Database& database, const Config& config,
                   std::span<const Contestant> bots) {
  std::vector<StageRecord> stages = database.stages();
  const std::size_t known = stages.size();
  const auto [setup, stage] = plan_contest(config, bots, stages, numbering_of(database));
  if (stage >= known && known > 0) {
    say("note: the bots, their versions or the rules are not those of the stored matches, so this "
        "{} starts from its first round. Those matches stay, but are not in its ranking",
        name(config.format));
  }
  database.save_stages(stages);
  save_wanted(database, {.kind = stages[stage].kind, .end_round = config.rounds}, setup.scenarios);
  database.save_settings(
      {{"contest", std::to_string(stage)}, {"last_contest", std::to_string(stage)}});
}

void end_contest(const Database& database) {
  if (database.settings().contains("contest")) {
    database.save_settings({{"contest", ""}});
  }
}

std::unique_ptr<Contest> current_contest(const Database& database) {
  StoredSettings stored = database.settings();
  if (stored["contest"].empty()) {
    return nullptr;
  }
  const std::vector<StageRecord> stages = database.stages();
  const std::vector<Scenario> scenarios = database.scenarios();
  const auto position_in = [&](std::string_view text, std::size_t size) {
    const auto position = static_cast<std::size_t>(parse_integer(text).value_or(-1));
    if (position >= size) {
      database.refuse_damaged("the table settings");
    }
    return position;
  };
  const StageRecord& stage = stages[position_in(stored["contest"], stages.size())];
  ContestSetup setup{stage.kind == name(Format::swiss) ? Format::swiss : Format::knockout,
                     stage.roster,
                     {},
                     std::int64_t(position_in(stored["rounds"], 1'000'001)),
                     database.stride(),
                     GroupId{stage.first_group}};
  for (const std::string_view id : split(stored["scenarios"], ',')) {
    setup.scenarios.push_back(scenarios[position_in(id, scenarios.size())]);
  }
  if (!is_contest(stage) || setup.scenarios.empty() || setup.scenarios.size() > most_scenarios ||
      setup.rounds == 0 || setup.players() < 2 || std::ssize(stage.roster) < setup.players() ||
      std::set(stage.roster.begin(), stage.roster.end()).size() != stage.roster.size()) {
    database.refuse_damaged("the table stages or rosters");
  }
  return Contest::make(setup);
}

MatchRanges counted_matches(const Database& database) {
  if (const std::unique_ptr<Contest> contest = current_contest(database)) {
    return {matches_of(*contest)};
  }
  const auto last = parse_integer(database.settings()["last_contest"]);
  const std::vector<StageRecord> stages = database.stages();
  MatchRanges ranges(1);
  for (std::int64_t at = 0; at < std::ssize(stages); ++at) {
    if (const StageRecord& stage = stages[at]; is_contest(stage) && at != last) {
      ranges.back().end = first_match_of(GroupId{stage.first_group}, database.stride());
      ranges.push_back(
          {first_match_of(GroupId{stage.first_group + stage.end_round}, database.stride())});
    }
  }
  return ranges;
}

std::int64_t count_missing(const Contest& contest, const Database& database) {
  return contest.all_matches() - database.count_matches(matches_of(contest));
}

void play_contest(const Driver::Setup& setup, std::span<const Contestant> contestants) {
  const std::unique_ptr<Contest> contest = current_contest(setup.database);
  const std::int64_t missing = count_missing(*contest, setup.database);
  if (missing <= 0) {
    say("nothing to play: all {} are stored", counted(contest->all_matches(), "match", "matches"));
    return;
  }
  ContestScheduler scheduler(*contest, setup.settings.seed, setup.database.entrants());
  Driver(setup, scheduler, contestants).play(missing);
}

void require_plan_in_advance(const Config& config, std::string_view way) {
  if (is_contest(config.format)) {
    refuse(
        "{}: {} cannot play format = \"{}\": each round is paired by all results of the round "
        "before, which no shard has. Use `snakeladder run` on one machine",
        config.file.string(), way, name(config.format));
  }
}

}  // namespace snakeladder
