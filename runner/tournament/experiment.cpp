#include "runner/tournament/experiment.hpp"

#include <set>

#include "runner/base/console.hpp"
#include "runner/base/hash.hpp"
#include "runner/base/json.hpp"
#include "runner/base/strings.hpp"
#include "runner/stored/previous_version.hpp"
#include "runner/stored/version_word.hpp"
#include "runner/tournament/open_tournament.hpp"
#include "runner/tournament/seed.hpp"
#include "storage/editor.hpp"

namespace snakeladder {
namespace {

fs::path file_in_store(const Config& config, std::string_view command,
                       const std::string& identity) {
  std::string text = describe(config.rank_by);
  for (const auto& [key, value] : TournamentSettings::of(config).locked()) {
    // Stored data needs this exception. A file's name is a hash of this text, and stored files were
    // named without a line for a reserve of 0. With one, a stored test would start afresh.
    text += key == "reserve_ms" && value == "0" ? "" : fmt::format("\n{}={}", key, value);
  }
  for (const auto& [id, name, players, rules] : config.named_scenarios) {
    text += fmt::format("\n{} {} {} {} {} {} {} {}", name, players, rules.width, rules.height,
                        rules.apples, rules.start_length, rules.max_ticks, rules.play_out);
  }
  BotStore(config.store()).make();
  fs::create_directories(config.store() / command);
  return fs::proximate(config.store() / command /
                       (hash_of_text(text + identity).substr(0, 12) + ".db"));
}

// Settles the config's seed, by which a default file is named, and returns the file to play into.
// A config without a seed has seed 1 until then. So a default file that was begun on seed 1 is
// found, and goes on with that seed as any database does.
fs::path settle_seed_and_file(const Experiment& experiment, const std::string& identity) {
  const auto file = [&] {
    return experiment.file.empty() ? file_in_store(experiment.config, experiment.command, identity)
                                   : experiment.file;
  };
  settle_seed(experiment.config, file());
  return file();
}

}  // namespace

Database Experiment::open(std::span<Contestant> bots, StageRecord& stage,
                          const std::string& identity, const MayFollow& may_follow,
                          const StoredSettings& asked) const {
  Database database = open_to_play(config, settle_seed_and_file(*this, identity),
                                   Database::Journal::write_ahead, command);
  database.connection().transaction([&] {
    adopt_settings(database, config);
    Editor(database).save_settings(asked);
    stage.kind = command;
    // A listed version that another follows is taken for NAME@prev. But an experiment lists two
    // versions of a bot side by side, and neither replaces the other.
    Editor(database).list_only({});
    for (Contestant& bot : bots) {
      enter_contestant(database, bot);
      stage.roster.push_back(bot.entrant);
    }
    std::vector<StageRecord> stages = database.stages();
    // With the last stage's place, the wanted stage equals that one if it is the same experiment.
    if (!stages.empty()) {
      stage.first_group = stages.back().first_group;
      stage.first_round = stage.end_round = stages.back().first_round;
    }
    stage.scenario = scenarios_to_play(database, config).front().id;
    if (stages.empty() || stages.back() != stage) {
      if (!stages.empty() && !(may_follow && may_follow(stages.back(), stage))) {
        refuse("{} holds a {} of other bots, versions or options; give another file with --db",
               database.path().string(), command == sprt_kind ? "test" : "tuning run");
      }
      stage.first_group = number(numbering_of(database).first_free_group(stages));
      // Each round takes at least one group id, so no earlier search has had this round's seeds.
      stage.first_round = stage.end_round = command == tune_kind ? stage.first_group : 0;
      stages.push_back(stage);
      Editor(database).save_stages(stages);
    }
    Editor(database).list_only(stage.roster);
  });
  return database;
}

OpponentPool Experiment::pool_of(const Database& database, const StageRecord& stage,
                                 PoolSize opponents, std::int64_t candidates) const {
  return OpponentPool({command,
                       {stage.roster.end() - std::ptrdiff_t(opponents.all), stage.roster.end()},
                       scenarios_to_play(database, config),
                       candidates,
                       config.players,
                       config.seed,
                       GroupId{stage.first_group},
                       database.entrants(),
                       opponents.copies,
                       stage.first_round});
}

Driver::Setup Experiment::driver_setup(Database& database, const Sandbox& sandbox) const {
  return {std::string(command), database, sandbox, TournamentSettings::of(config), limits};
}

void say_previous_versions(const Config& config, NamedBots& named,
                           std::span<const std::string> words) {
  // This comes first so that a bot that cannot play is refused in the usual way.
  named.resolve_all();
  std::set<std::string> bots;
  for (const std::string& word : words) {
    const std::string name = name_in_word(config, word);
    const std::string bot = word.substr(0, word.find(':', name.size()));
    if (bot != name &&
        (git_ref_in(bot) || folded(bot).ends_with(fmt::format("@{}", previous_word)))) {
      bots.insert(bot);
    }
  }
  for (const std::string& bot : bots) {
    say("{} is version {}", bot, named.resolve(bot).version);
  }
}

std::string names_and_versions(std::span<const Contestant> bots) {
  std::string text;
  for (const Contestant& bot : bots) {
    text += fmt::format("\n{}@{}", bot.name, bot.version);
  }
  return text;
}

std::string scenario_names_json(const Config& config) {
  return json_array(config.scenarios(),
                    [](const Scenario& scenario) { return json_string(scenario.name); });
}

PoolSize append_opponents(std::vector<Contestant>& bots, std::vector<Contestant> opponents,
                          int players) {
  std::ranges::stable_sort(opponents, {}, &Contestant::name);
  const std::size_t count = std::max<std::size_t>(opponents.size(), players - 1);
  for (std::size_t at = 0; at < count; ++at) {
    Contestant opponent = opponents[at % opponents.size()];
    const auto is_same = [&](const Contestant& bot) {
      return bot.name == opponent.name && bot.version == opponent.version;
    };
    for (int copy = 2; std::ranges::any_of(bots, is_same); ++copy) {
      opponent.name = fmt::format("{} ({})", opponents[at % opponents.size()].name, copy);
    }
    bots.push_back(std::move(opponent));
  }
  return {count, count - opponents.size()};
}

}  // namespace snakeladder
