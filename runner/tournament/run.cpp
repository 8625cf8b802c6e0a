#include "runner/tournament/run.hpp"

#include <fmt/format.h>

#include <cmath>

#include "runner/base/console.hpp"
#include "runner/base/progress.hpp"
#include "runner/base/strings.hpp"
#include "runner/bots/named_bots.hpp"
#include "runner/schedule/plan_scheduler.hpp"
#include "runner/stored/last_call.hpp"
#include "runner/tournament/contest.hpp"
#include "runner/tournament/roster.hpp"
#include "storage/editor.hpp"

namespace snakeladder {
namespace {

// Lists and copies multiply, so a study is easily far larger than was meant. A result is one snake
// of one match, and so many take some hundred gigabytes.
constexpr std::int64_t most_results_in_study = 2'000'000'000;

StageRecord wanted_stage(const Config& config, std::span<const Contestant> bots) {
  return {.kind = std::string(config.format->name),
          .end_round = config.rounds,
          .roster = roster_of(config, bots),
          .state = config.format->seats_copies() ? state_with_max_tables(config.max_tables) : ""};
}

// The size of a plan depends only on how many bots there are.
std::vector<Contestant> stand_ins_for_bots(const Config& config) {
  std::vector<Contestant> bots(config.bots.size());
  for (std::size_t at = 0; at < bots.size(); ++at) {
    bots[at].entrant = static_cast<EntrantId>(at);
  }
  return bots;
}

// This counts in floating point, since the plan may be too large for any integer.
void require_size_within_limits(const Config& config, StageRecord wanted) {
  const Numbering numbering{config.players, config.seed, config.scenarios()};
  double matches = 0;
  double results = 0;
  for (std::size_t scenario = 0; scenario < numbering.scenarios.size(); ++scenario) {
    wanted.scenario = static_cast<ScenarioId>(scenario);
    const int players = numbering.players_in(wanted.scenario);
    const Pairings pairings = numbering.pairings_of(wanted);
    if (pairings.is_sample() && pairings.possible_tables() == Pairings::uncountable) {
      const auto bots = static_cast<double>(wanted.roster.size());
      const double tables =
          std::exp(std::lgamma(bots + players) - std::lgamma(bots) - std::lgamma(players + 1));
      refuse(
          "{} can form {:.2g} tables of {}, and a sample is taken from at most {:.2g}; use "
          "fewer bots or players",
          counted(std::ssize(wanted.roster), "bot"), tables, players,
          double(Pairings::uncountable));
    }
    const double in_scenario =
        double(pairings.tables_per_round()) * players * double(config.rounds);
    matches += in_scenario;
    results += in_scenario * players;
  }
  const bool is_study = config.has_design || config.format->seats_copies();
  if (is_study && results > double(most_results_in_study)) {
    const auto size = [](double count) {
      return count < double(id_limit) ? with_commas(std::int64_t(count))
                                      : fmt::format("{:.2g}", count);
    };
    refuse(
        "the design is too large to store: {} of {} make {} matches with {} results, where the "
        "most is {}. Take fewer rounds or scenarios, or {}",
        counted(config.rounds, "round"), counted(std::ssize(numbering.scenarios), "scenario"),
        size(matches), size(results), with_commas(most_results_in_study),
        config.format->seats_copies() ? "a lower max_tables" : "use format = \"random\"");
  }
  if (matches > double(id_limit)) {
    refuse(
        "the plan would have at least {:.2g} matches, and ids end at 2^53; use fewer rounds, or "
        "format = \"random\"",
        matches);
  }
}

}  // namespace

Plan plan_for(const Config& config, std::span<const Contestant> bots,
              std::vector<StageRecord> stages, Numbering numbering) {
  const std::vector<ScenarioId> ids =
      ids_of(find_or_add_scenarios(numbering.scenarios, config.scenarios()));
  return {std::move(stages), wanted_stage(config, bots), ids, std::move(numbering)};
}

BotBuilder::Field playable_field(const Config& config, const BotBuilder& builder,
                                 BotBuilder::Field field, const LastGoodVersions& last_good,
                                 bool skip_broken) {
  if (!field.broken.empty() && !skip_broken) {
    refuse_broken(field.broken,
                  "\nMend them, or give --skip-broken, which plays their last good versions, or "
                  "does without them.");
  }
  last_good.fall_back(field, builder);
  require_ready_bots(config.bots_needed_for(config.most_players()), field);
  if (config.format->seeding == Format::Seeding::first_then_by_name &&
      field.ready.front().name != config.bots.front().name) {
    refuse_broken(field.broken, "\nA gauntlet cannot do without its first bot.");
  }
  for (const auto& [name, failure] : field.broken) {
    warn_of_broken(name, field, "is unranked");
  }
  return field;
}

void require_countable(const Config& config) {
  if (config.format->is_contest()) {
    const auto reference = std::ranges::find_if(config.bots, &BotSpec::reference);
    if (reference != config.bots.end()) {
      refuse(
          "{}: in a {} the reference {} would decide the others' places; take it out, or use "
          "another format",
          config.file.string(), config.format->name, reference->name);
    }
    return;
  }
  const std::vector<Contestant> bots = stand_ins_for_bots(config);
  try {
    require_size_within_limits(config, wanted_stage(config, bots));
    plan_for(config, bots, {}, {config.players, config.seed});
  } catch (const std::invalid_argument& error) {
    refuse("{}: {}", config.file.string(), error.what());
  }
}

void tell_of_samples(const Config& config) {
  if (config.format->seats_copies()) {
    const StageRecord wanted = wanted_stage(config, stand_ins_for_bots(config));
    for (const std::string& note : notes_on_samples(wanted, config.scenarios())) {
      say("note: {}", note);
    }
  }
}

OpenTournament open_for_run(const Config& config, const fs::path& file, const BotBuilder& builder,
                            bool skip_broken, Database::Journal journal) {
  require_countable(config);
  tell_of_samples(config);
  const LastGoodVersions last_good(config, file);
  const auto prepare = [&] {
    return playable_field(config, builder, builder.prepare_all(config.bots), last_good,
                          skip_broken);
  };
  const auto extend_plan = [&](Database& database, const BotBuilder::Field& field) {
    if (config.format->is_contest()) {
      return begin_contest(database, config, field.ready);
    }
    save_current_contest(database, std::nullopt);
    Editor(database).save_stages(
        plan_for(config, field.ready, database.stages(), numbering_of(database)).stages());
    save_wanted_plan(database,
                     {wanted_stage(config, field.ready), scenarios_to_play(database, config)});
  };
  return open_tournament(config, file, builder, journal, {prepare, extend_plan});
}

std::optional<Plan> stored_plan(const Database& database) {
  const std::optional<WantedPlan> wanted = wanted_plan(database);
  if (!wanted) {
    return std::nullopt;
  }
  return Plan(database.stages(), wanted->stage, ids_of(wanted->scenarios), numbering_of(database));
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

}  // namespace snakeladder
