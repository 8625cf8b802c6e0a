#include "runner/tournament/sprt.hpp"

#include "runner/base/hash.hpp"
#include "runner/base/strings.hpp"
#include "runner/schedule/plan.hpp"

namespace snakeladder {
namespace {

fs::path file_in_store(const Config& config, std::span<const Contestant> bots) {
  std::string identity = describe(config.rank_by);
  for (const auto& [key, value] : TournamentSettings::of(config).locked()) {
    identity += fmt::format("\n{}={}", key, value);
  }
  for (const Contestant& bot : bots) {
    identity += fmt::format("\n{}@{}", bot.name, bot.version);
  }
  BotStore(config.store()).make();
  fs::create_directories(config.store() / "sprt");
  return fs::proximate(config.store() / "sprt" / (hash_of_text(identity).substr(0, 12) + ".db"));
}

void enter_pair(const Database& database, const Config& config, std::span<Contestant> bots) {
  require_same_settings(database, config, true);
  database.connection().transaction([&] {
    adopt_settings(database, config);
    std::vector<StageRecord> stages{{.kind = std::string(sprt_kind)}};
    for (Contestant& bot : bots) {
      stages[0].roster.push_back(bot.entrant = database.enter(bot.name, bot.version));
    }
    if (const auto stored = database.stages(); !stored.empty() && stored != stages) {
      refuse("{} holds a test of other bots or versions; give another file with --db",
             database.path().string());
    }
    database.save_stages(stages);
    database.list_only(stages[0].roster);
  });
}

}  // namespace

SprtOutcome play_sprt(const Config& config, NamedBots& new_and_old, const fs::path& file,
                      const Hypotheses& hypotheses, const RunLimits& limits) {
  std::vector<Contestant> bots = new_and_old.resolve_all();
  if (bots[0].name == bots[1].name && bots[0].version == bots[1].version) {
    bots[1].name += " (2)";
  }
  if (!file.empty() && has_older_format(file)) {
    require_same_settings(Database::open_to_read(file), config, true);
  }
  const Database database =
      Database::open_to_write(file.empty() ? file_in_store(config, bots) : file,
                              Database::Journal::write_ahead, mode_for_readers_of(config.file));
  enter_pair(database, config, bots);

  SprtScheduler scheduler(hypotheses, {bots[0].entrant, bots[1].entrant}, config.seed,
                          database.entrants());
  Driver driver({"sprt", database, new_and_old.sandbox(), TournamentSettings::of(config), limits},
                scheduler, bots);
  if (!scheduler.is_decided()) {
    driver.play();
  }
  return {scheduler.tally(), database.path()};
}

}  // namespace snakeladder
