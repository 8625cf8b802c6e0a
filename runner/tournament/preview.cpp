#include "runner/tournament/preview.hpp"

#include "runner/base/console.hpp"
#include "runner/base/progress.hpp"
#include "runner/bots/versions.hpp"
#include "runner/stored/rulings.hpp"
#include "runner/tournament/contest.hpp"
#include "runner/tournament/run.hpp"

namespace snakeladder {

Preview::Preview(const Config& of_config, const fs::path& file, std::vector<Contestant> with_bots)
    : config(of_config), bots(std::move(with_bots)), numbering{config.players, config.seed} {
  if (kind_of_file(file) != FileKind::missing_or_empty) {
    Database stored = Database::open_to_read(file);
    require_same_settings(stored, config, "run");
    if (stored.last_match_id()) {
      numbering = numbering_of(stored);
      entrants = registry_under(config, stored).entrants;
      stages = stored.stages();
      database.emplace(std::move(stored));
    }
  }
  scenarios = find_or_add_scenarios(numbering.scenarios, config.scenarios());
  for (StageRecord& stage : stages) {
    for (EntrantId& entrant : stage.roster) {
      entrant = id_for_matches(entrants[index(entrant)]);
    }
  }
  keep_seed_names(bots, entrants);
  std::map<std::pair<std::string, std::string>, EntrantId> ids;
  for (const Entrant& entrant : entrants) {
    ids[{entrant.name, entrant.version}] = id_for_matches(entrant);
  }
  for (Contestant& bot : bots) {
    const auto known = ids.find({bot.name, bot.version});
    bot.entrant = known != ids.end() ? known->second : EntrantId{std::ssize(entrants)};
    if (known == ids.end()) {
      entrants.push_back(entrant_of(bot));
      const BotSpec* spec = config.find_bot(bot.name);
      entrants.back().is_reference = spec != nullptr && spec->reference;
    }
  }
}

Plan Preview::plan() const { return plan_for(config, bots, stages, numbering); }

ContestSetup Preview::contest() const {
  std::vector<StageRecord> extended = stages;
  return plan_contest(config, bots, extended, numbering).setup;
}

std::int64_t Preview::missing_matches(Shard shard) const {
  if (!config.format->is_contest()) {
    return count_missing(plan(), shard, databases());
  }
  return database ? count_missing(contest(), *database) : Contest::make(contest())->all_matches();
}

std::vector<const Database*> Preview::databases() const {
  return database ? std::vector{&*database} : std::vector<const Database*>();
}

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
  const LastGoodVersions last_good(config, file);
  for (const BotSpec& spec : config.sidelined) {
    if (const auto versions = last_good.of(spec); spec.disqualified.empty() && !versions.empty()) {
      bots.push_back({.name = spec.name, .version = versions.front(), .seed_name = spec.was});
    }
  }
  return bots;
}

BotBuilder::Field build_for_preview(const Config& config, const BotBuilder& builder) {
  // Preparing a bot with `was` would move the history of its former name to its new one.
  std::vector<BotSpec> specs = config.bots;
  for (BotSpec& spec : specs) {
    spec.was.clear();
  }
  BotBuilder::Field field = builder.prepare_all(specs);
  for (Contestant& bot : field.ready) {
    bot.seed_name = std::ranges::find(config.bots, bot.name, &BotSpec::name)->was;
  }
  return field;
}

}  // namespace snakeladder
