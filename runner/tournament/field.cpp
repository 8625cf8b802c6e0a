#include "runner/tournament/field.hpp"

#include "runner/stored/rulings.hpp"
#include "storage/editor.hpp"

namespace snakeladder {

void keep_seed_names(std::span<Contestant> bots, std::span<const Entrant> entrants) {
  std::map<std::string_view, std::vector<const Entrant*>> versions;
  for (const Entrant& entrant : entrants) {
    if (!entrant.version.empty() && !entrant.same_as) {
      versions[entrant.name].push_back(&entrant);
    }
  }
  for (Contestant& bot : bots) {
    if (const auto& known = versions[bot.name]; !known.empty()) {
      const auto same = std::ranges::find(known, bot.version, &Entrant::version);
      bot.seed_name = (same != known.end() ? *same : known.back())->seed_name;
    }
  }
}

void enter_contestant(Database& database, Contestant& contestant) {
  contestant.entrant = Editor(database).enter(entrant_of(contestant));
  Editor(database).save_previous_version(contestant.entrant, contestant.previous_version);
}

void enter_field(Database& database, BotBuilder::Field& field, const Config& config) {
  Entrants listed;
  for (Contestant& contestant : field.ready) {
    enter_contestant(database, contestant);
    listed.push_back(contestant.entrant);
  }
  for (const Contestant& contestant : field.set_aside) {
    listed.push_back(contestant.entrant);
  }
  for (const auto& [name, failure] : field.broken) {
    if (field.find(name) == nullptr &&
        std::ranges::count(field.set_aside, name, &Contestant::name) == 0) {
      listed.push_back(Editor(database).enter({.name = name}));
      Editor(database).save_previous_version(listed.back(), "");
    }
  }
  Editor(database).save_failures(field.broken);
  // A disqualified bot is listed with the version that it last had, if it had any.
  const Registry registry = database.registry();
  const std::vector<const Entrant*> last_versions = last_versions_in(registry);
  for (const BotSpec& spec : config.sidelined) {
    if (!spec.disqualified.empty()) {
      const auto bot = std::ranges::find(registry.bots, spec.name, &BotRecord::name);
      const Entrant* last = bot != registry.bots.end() ? last_versions[index(bot->id)] : nullptr;
      listed.push_back(last != nullptr ? last->id : Editor(database).enter({.name = spec.name}));
    }
  }
  Editor(database).list_only(listed);
}

std::vector<std::pair<std::string, std::string>> follow_rulings(Database& database,
                                                                BotBuilder::Field& field,
                                                                const Config& config) {
  const Registry registry = registry_under(config, database);
  Editor(database).save_registry(registry);
  for (const BotSpec& spec : config.all_bots()) {
    // Another bot may have taken the former name.
    const auto former = field.broken.find(spec.was);
    if (former != field.broken.end() && config.find_bot(spec.was)->name == spec.name &&
        spec.was != spec.name) {
      field.broken.try_emplace(spec.name, former->second);
      field.broken.erase(former);
    }
  }
  std::vector<std::pair<std::string, std::string>> renamed;
  for (std::vector<Contestant>* contestants : {&field.ready, &field.set_aside}) {
    for (Contestant& bot : *contestants) {
      const Entrant& entrant = registry.entrants[index(bot.entrant)];
      bot.entrant = id_for_matches(entrant);
      // If the bot plays under its new name already, this contestant is about to leave.
      if (std::ranges::count(*contestants, entrant.name, &Contestant::name) == 0) {
        renamed.emplace_back(bot.name, entrant.name);
        bot.seed_name = entrant.seed_name;
        bot.name = entrant.name;
      }
    }
  }
  return renamed;
}

}  // namespace snakeladder
