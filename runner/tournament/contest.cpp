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

std::string ids_with_commas(std::span<const Scenario> scenarios) {
  std::vector<std::string> ids;
  for (const Scenario& scenario : scenarios) {
    ids.push_back(std::to_string(number(scenario.id)));
  }
  return joined(ids, ",");
}

}  // namespace

PlannedContest plan_contest(const Config& config, std::span<const Contestant> bots,
                            std::vector<StageRecord>& stages, Numbering numbering) {
  ContestSetup setup{config.format, seeded_roster(config, bots),
                     find_or_add_scenarios(numbering.scenarios, config.scenarios()), config.rounds,
                     numbering.stride};
  StageRecord wanted{
      .kind = std::string(name(config.format)),
      .end_round = number(Contest::make(setup)->end_of_ids()),
      .roster = setup.roster,
      .state = fmt::format(R"({{"scenario_ids":[{}],"rank_by":"{}","groups":{}}})",
                           ids_with_commas(setup.scenarios), describe(config.rank_by),
                           config.format == Format::knockout ? config.rounds : 1)};
  // Only the last stage has room to grow.
  auto stage = std::ranges::find_if(stages, [&](const StageRecord& one) {
    return one.kind == wanted.kind && one.roster == wanted.roster && one.state == wanted.state &&
           (one.end_round >= wanted.end_round || &one == &stages.back());
  });
  if (stage == stages.end()) {
    wanted.first_group = number(numbering.first_free_group(stages));
    stage = stages.insert(stages.end(), wanted);
  }
  stage->end_round = std::max(stage->end_round, wanted.end_round);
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
  database.save_settings({{"contest", std::to_string(stage)},
                          {"format", std::string(name(config.format))},
                          {"rounds", std::to_string(config.rounds)},
                          {"roster", ""},
                          {"scenarios", ids_with_commas(setup.scenarios)}});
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

MatchRange matches_of(const Contest& contest) {
  return {first_match_of(contest.setup().first_group, contest.setup().stride),
          first_match_of(contest.end_of_ids(), contest.setup().stride)};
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
