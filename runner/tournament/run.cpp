#include "runner/tournament/run.hpp"

#include "runner/base/console.hpp"
#include "runner/base/progress.hpp"
#include "runner/base/strings.hpp"
#include "runner/bots/named_bots.hpp"
#include "runner/bots/versions.hpp"
#include "runner/schedule/plan_scheduler.hpp"
#include "runner/stored/last_call.hpp"
#include "runner/stored/rulings.hpp"
#include "runner/tournament/contest.hpp"
#include "runner/tournament/field.hpp"
#include "runner/tournament/locked_settings.hpp"
#include "runner/tournament/roster.hpp"
#include "storage/editor.hpp"

namespace snakeladder {
namespace {

StageRecord wanted_stage(const Config& config, std::span<const Contestant> bots) {
  return {.kind = std::string(config.format->name),
          .end_round = config.rounds,
          .roster = roster_of(config, bots)};
}

// Plans the config's scenarios, which are added to the numbering if it lacks them.
Plan plan_for(const Config& config, std::vector<StageRecord> stages, const StageRecord& wanted,
              Numbering numbering) {
  std::vector<ScenarioId> ids;
  for (const Scenario& scenario : find_or_add_scenarios(numbering.scenarios, config.scenarios())) {
    ids.push_back(scenario.id);
  }
  return {std::move(stages), wanted, ids, std::move(numbering)};
}

void require_playable(const Config& config, const BotBuilder::Field& field, bool skip_broken) {
  if (field.broken.empty()) {
    return;
  }
  if (!skip_broken) {
    refuse_broken(field.broken, "\nMend them, or play without them with --skip-broken.");
  }
  require_full_table(config, field);
  if (config.format->seeding == Format::Seeding::first_then_by_name &&
      field.ready.front().name != config.bots.front().name) {
    refuse_broken(field.broken, "\nA gauntlet cannot do without its first bot.");
  }
  for (const auto& [name, cause] : field.broken) {
    say("warning: skipping {}: {}", name, cause);
  }
}

// Throws if the plan is too large for its ids.
void require_countable(const Config& config) {
  if (config.format->is_contest()) {
    return;
  }
  std::vector<Contestant> bots(config.bots.size());
  for (std::size_t at = 0; at < bots.size(); ++at) {
    bots[at].entrant = static_cast<EntrantId>(at);
  }
  try {
    plan_for(config, {}, wanted_stage(config, bots), {config.players, config.seed});
  } catch (const std::invalid_argument& error) {
    refuse("{}: {}", config.file.string(), error.what());
  }
}

// Gives the config's bots with nothing but their names and versions, so that none need be built.
std::vector<Contestant> unbuilt_bots(const Config& config, const fs::path& file) {
  const Progress progress("reading the bots' files");
  const TournamentPaths paths(config, file);
  const BotStore store(config.store());
  std::vector<Contestant> bots;
  for (const BotSpec& spec : config.bots) {
    Contestant& bot = bots.emplace_back(Contestant{.name = spec.name, .seed_name = spec.was});
    try {
      bot.version = VersionFinder(store, paths).current(spec);
    } catch (const BrokenBot& error) {
      say("warning: {}: {}", spec.name, error.what());
    }
  }
  return bots;
}

}  // namespace

OpenTournament open_for_run(const Config& config, const fs::path& file, const BotBuilder& builder,
                            bool skip_broken, Database::Journal journal) {
  require_countable(config);
  const auto accept = [&](const BotBuilder::Field& field) {
    require_playable(config, field, skip_broken);
  };
  const auto extend_plan = [&](Database& database, const BotBuilder::Field& field) {
    if (config.format->is_contest()) {
      return begin_contest(database, config, field.ready);
    }
    save_current_contest(database, std::nullopt);
    const StageRecord wanted = wanted_stage(config, field.ready);
    Editor(database).save_stages(
        plan_for(config, database.stages(), wanted, numbering_of(database)).stages());
    save_wanted_plan(database, {wanted, scenarios_to_play(database, config)});
  };
  return open_tournament(config, file, builder, journal, {accept, extend_plan});
}

std::optional<Plan> stored_plan(const Database& database) {
  const std::optional<WantedPlan> wanted = wanted_plan(database);
  if (!wanted) {
    return std::nullopt;
  }
  std::vector<ScenarioId> scenarios(wanted->scenarios.size());
  std::ranges::transform(wanted->scenarios, scenarios.begin(), &Scenario::id);
  return Plan(database.stages(), wanted->stage, scenarios, numbering_of(database));
}

std::int64_t count_missing(const Plan& plan, Shard shard, std::vector<const Database*> databases) {
  const Progress progress("counting the matches to play");
  std::int64_t missing = plan.wanted_matches(shard);
  std::int64_t group = -1;
  bool wanted = false;
  StoredIds(std::move(databases)).for_each([&](MatchId id) {
    if (const std::int64_t its_group = number(id) / plan.numbering().stride; its_group != group) {
      group = its_group;
      wanted = plan.wants(GroupId{group}, shard);
    }
    missing -= wanted ? 1 : 0;
  });
  return std::max<std::int64_t>(missing, 0);
}

void play_missing(const Driver::Setup& setup, std::span<const Contestant> contestants, Shard shard,
                  const std::function<void(std::int64_t)>& report) {
  const Plan plan = stored_plan(setup.database).value();
  const std::int64_t missing = count_missing(plan, shard, setup.databases());
  if (missing == 0 && plan.counts_exactly(shard)) {
    say("nothing to play: all {} are stored; more rounds or bots in the config add more",
        counted(plan.wanted_matches(shard), "match", "matches"));
    return;
  }
  PlanScheduler scheduler(plan, shard, setup.database.entrants());
  Driver driver(setup, scheduler, contestants);
  std::jthread reporting;
  if (report) {
    reporting = std::jthread([&](const std::stop_token& stop) {
      while (rest(stop, std::chrono::seconds(2))) {
        report(driver.played());
      }
      report(driver.played());
    });
  }
  driver.play(missing);
}

std::int64_t count_matches_to_play(const Config& config, const fs::path& file, Shard shard,
                                   const BotBuilder* builder) {
  require_countable(config);
  std::vector<Contestant> bots;
  if (builder != nullptr) {
    BotBuilder::Field field = builder->prepare_all(config.bots);
    require_playable(config, field, true);
    bots = std::move(field.ready);
  } else {
    bots = unbuilt_bots(config, file);
  }
  std::optional<Database> database;
  if (kind_of_file(file) != FileKind::missing_or_empty) {
    require_same_settings(database.emplace(Database::open_to_read(file)), config, "run");
  }
  Numbering numbering{config.players, config.seed};
  std::map<std::pair<std::string, std::string>, EntrantId> ids;
  std::int64_t next_id = 0;
  std::vector<StageRecord> stages;
  std::vector<const Database*> databases;
  if (database && database->last_match_id()) {
    numbering = numbering_of(*database);
    const std::vector<Entrant> entrants = registry_under(config, *database).entrants;
    keep_seed_names(bots, entrants);
    for (const Entrant& entrant : entrants) {
      ids[{entrant.name, entrant.version}] = id_for_matches(entrant);
    }
    next_id = std::ssize(entrants);
    stages = database->stages();
    for (StageRecord& stage : stages) {
      std::ranges::transform(stage.roster, stage.roster.begin(),
                             [&](EntrantId id) { return id_for_matches(entrants[index(id)]); });
    }
    databases.push_back(&*database);
  }
  for (Contestant& bot : bots) {
    const auto known = ids.find({bot.name, bot.version});
    bot.entrant = known != ids.end() ? known->second : EntrantId{next_id++};
  }
  if (config.format->is_contest()) {
    const ContestSetup setup = plan_contest(config, bots, stages, numbering).setup;
    return database ? count_missing(setup, *database) : Contest::make(setup)->all_matches();
  }
  const Plan plan = plan_for(config, stages, wanted_stage(config, bots), numbering);
  return count_missing(plan, shard, databases);
}

}  // namespace snakeladder
