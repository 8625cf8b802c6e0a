#include "runner/tournament/tournament.hpp"

#include "runner/store/lineup.hpp"
#include "runner/text/console.hpp"
#include "runner/text/strings.hpp"

namespace snakeladder {
namespace {

// In the order of names, so that the order in the config changes nothing but a gauntlet's first.
StageRecord wanted_stage(const Config& config, std::vector<Contestant> bots) {
  std::ranges::sort(bots.begin() + (config.format == Format::gauntlet ? 1 : 0), bots.end(), {},
                    &Contestant::name);
  StageRecord stage{.kind = std::string(format_names[static_cast<std::size_t>(config.format)]),
                    .end_round = config.rounds};
  for (const Contestant& bot : bots) {
    stage.roster.push_back(bot.entrant);
  }
  return stage;
}

void save_wanted(const Database& database, const StageRecord& wanted) {
  std::vector<std::string> roster;
  for (const std::int64_t entrant : wanted.roster) {
    roster.push_back(std::to_string(entrant));
  }
  database.save_settings({{"format", wanted.kind},
                          {"rounds", std::to_string(wanted.end_round)},
                          {"roster", joined(roster, ",")}});
}

void require_playable(const Config& config, const Workshop::Field& field, bool skip_broken) {
  if (field.broken.empty()) {
    return;
  }
  if (!skip_broken) {
    refuse_broken(field.broken, "\nMend them, or play without them with --skip-broken.");
  }
  if (std::ssize(field.ready) < config.players) {
    refuse_broken(field.broken, "\nThat leaves fewer bots than seats.");
  }
  if (config.format == Format::gauntlet && field.ready.front().name != config.bots.front().name) {
    refuse_broken(field.broken, "\nA gauntlet cannot do without its first bot.");
  }
  for (const auto& [name, cause] : field.broken) {
    say("warning: skipping {}: {}", name, cause);
  }
}

// Throws if the plan is too large for its ids.
void require_countable(const Config& config) {
  std::vector<Contestant> bots(config.bots.size());
  for (std::size_t at = 0; at < bots.size(); ++at) {
    bots[at].entrant = static_cast<std::int64_t>(at);
  }
  try {
    Plan({}, wanted_stage(config, bots), config.players, config.seed, std::nullopt);
  } catch (const std::invalid_argument& error) {
    refuse("{}: {}", config.file.string(), error.what());
  }
}

}  // namespace

std::optional<Database> open_if_present(const fs::path& file, const Config& config,
                                        Database::Journal journal) {
  if (kind_of_file(file) == FileKind::missing_or_empty) {
    return std::nullopt;
  }
  Database database = Database::open_to_write(file, journal);
  require_same_terms(database, config, false);
  return database;
}

void enter_field(const Database& database, Workshop::Field& field) {
  Entrants listed;
  for (Contestant& contestant : field.ready) {
    listed.push_back(contestant.entrant = database.enter(contestant.name, contestant.version));
  }
  for (const auto& [name, cause] : field.broken) {
    listed.push_back(database.enter(name, ""));
  }
  database.list_only(listed);
}

Entered enter_tournament(const Config& config, const fs::path& file, const Workshop& workshop,
                         bool skip_broken, Database::Journal journal) {
  require_countable(config);
  std::optional<Database> present = open_if_present(file, config, journal);
  Workshop::Field field = workshop.prepare_all(config.bots);
  require_playable(config, field, skip_broken);
  Database database = present ? std::move(*present) : Database::open_to_write(file, journal);
  require_same_terms(database, config, false);
  database.connection().transaction([&] {
    adopt_terms(database, config);
    enter_field(database, field);
    const StageRecord wanted = wanted_stage(config, field.ready);
    const Plan plan(database.stages(), wanted, config.players, config.seed,
                    database.last_match_id());
    database.save_stages(plan.stages());
    save_wanted(database, wanted);
  });
  for (const Contestant& contestant : field.ready) {
    workshop.announce(contestant);
  }
  return {std::move(database), std::move(field.ready)};
}

std::optional<Plan> stored_plan(const Database& database) {
  Settings settings = database.settings();
  if (!settings.contains("roster")) {
    return std::nullopt;
  }
  StageRecord wanted{.kind = settings["format"],
                     .end_round = parse_integer(settings["rounds"]).value_or(0)};
  for (const std::string_view entrant : split(settings["roster"], ',')) {
    wanted.roster.push_back(parse_integer(entrant).value_or(0));
  }
  const Terms terms = Terms::of(database);
  return Plan(database.stages(), wanted, terms.players, terms.seed, database.last_match_id());
}

void play_missing(const Entered& entered, const Sandbox& sandbox, const Terms& terms, Shard shard,
                  const Effort& effort, const ShardOptions& options) {
  const Database reader = entered.database.reader();
  std::vector<const Database*> sources{&reader};
  if (options.elsewhere != nullptr) {
    sources.push_back(options.elsewhere);
  }
  const Plan plan = stored_plan(reader).value();
  const std::int64_t missing = count_missing(plan, shard, PlayedMatches(sources));
  if (missing == 0) {
    say("nothing to play: all {} are stored; more rounds or bots in the config add more",
        counted(plan.wanted_matches(shard), "match", "matches"));
    return;
  }
  std::map<std::int64_t, const Contestant*> by_entrant;
  for (const Contestant& contestant : entered.contestants) {
    by_entrant[contestant.entrant] = &contestant;
  }

  MissingMatches matches(plan, shard, PlayedMatches(sources));
  std::optional<Fixture> first;
  const auto schedule = [&]() -> std::optional<Fixture> {
    const auto id = matches.next();
    if (!id) {
      return std::nullopt;
    }
    const Group& group = matches.group();
    if (!first || first->id != group.id * terms.players) {
      std::vector<const Contestant*> table;
      for (const std::int64_t entrant : group.table) {
        table.push_back(by_entrant.at(entrant));
      }
      first = first_of_group(group.id, group.round, std::move(table), terms.seed, "run");
    }
    return rotated(*first, *id);
  };
  Sitting(entered.database, sandbox, terms, effort)
      .play({.schedule = schedule, .observe = options.observe, .matches = missing});
}

std::int64_t count_matches_to_play(const Config& config, const fs::path& file, Shard shard) {
  require_countable(config);
  std::vector<Database> stored;
  std::vector<Entrant> entrants;
  std::vector<Contestant> bots;
  const Premises premises(config, file);
  for (const BotSpec& spec : config.bots) {
    Contestant& bot = bots.emplace_back(Contestant{spec.name});
    try {
      bot.version = Inventory(spec, premises).manifest().version();
    } catch (const BrokenBot& error) {
      say("warning: {}: {}", spec.name, error.what());
    }
  }
  std::vector<StageRecord> stages;
  std::optional<std::int64_t> last_match_id;
  std::vector<const Database*> sources;
  if (kind_of_file(file) != FileKind::missing_or_empty) {
    const Database& database = stored.emplace_back(Database::open_to_read(file));
    require_same_terms(database, config, false);
    last_match_id = database.last_match_id();
    if (last_match_id) {
      entrants = database.entrants();
      stages = database.stages();
      sources.push_back(&database);
    }
  }
  std::int64_t next_id = std::ssize(entrants);
  for (Contestant& bot : bots) {
    const auto known = std::ranges::find_if(entrants, [&](const Entrant& entrant) {
      return entrant.name == bot.name && entrant.version == bot.version;
    });
    bot.entrant = known != entrants.end() ? known->id : next_id++;
  }
  const Plan plan(stages, wanted_stage(config, bots), config.players, config.seed, last_match_id);
  return count_missing(plan, shard, PlayedMatches(sources));
}

}  // namespace snakeladder
