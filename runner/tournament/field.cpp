#include "runner/tournament/field.hpp"

#include "runner/stored/rulings.hpp"
#include "storage/editor.hpp"

namespace snakeladder {
namespace {

// Gives the entrant under which a bot that does not play is listed. A disqualified bot has the
// version that it last had, and any other has none.
EntrantId stand_in_for(const BotSpec& sidelined, Database& database,
                       std::span<const Entrant> entrants) {
  const Entrant* last = nullptr;
  for (const Entrant& entrant : entrants) {
    if (entrant.name == sidelined.name && !entrant.same_as && !sidelined.disqualified.empty() &&
        (last == nullptr || entrant.listed_order >= last->listed_order)) {
      last = &entrant;
    }
  }
  return last != nullptr ? last->id : Editor(database).enter({.name = sidelined.name});
}

}  // namespace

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
  for (const auto& [name, cause] : field.broken) {
    listed.push_back(Editor(database).enter({.name = name}));
    Editor(database).save_previous_version(listed.back(), "");
  }
  const std::vector<Entrant> entrants = database.entrants();
  for (const BotSpec& spec : config.sidelined) {
    listed.push_back(stand_in_for(spec, database, entrants));
  }
  Editor(database).list_only(listed);
}

std::vector<std::pair<std::string, std::string>> follow_rulings(Database& database,
                                                                BotBuilder::Field& field,
                                                                const Config& config) {
  const Registry registry = registry_under(config, database);
  Editor(database).save_registry(registry);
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
