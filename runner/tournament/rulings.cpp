#include "runner/tournament/rulings.hpp"

#include <algorithm>
#include <atomic>
#include <map>
#include <set>
#include <tuple>

#include "runner/base/console.hpp"
#include "runner/base/strings.hpp"
#include "runner/tournament/settings.hpp"

namespace snakeladder {
namespace {

// The names under which the bot has been entered, by its `was`, perhaps with others in between.
std::set<std::string> names_before(const BotSpec& spec, std::span<const Entrant> entrants,
                                   const Config& config) {
  std::set<std::string> names;
  if (spec.was.empty()) {
    return names;
  }
  // Then the name no longer finds the bot that gave it up.
  const bool is_taken_again = std::ranges::any_of(
      entrants, [&](const Entrant& entrant) { return entrant.listed && entrant.name == spec.was; });
  for (const Entrant& entrant : entrants) {
    if (entrant.name == spec.was ||
        (!is_taken_again && std::ranges::count(entrant.former_names, spec.was) != 0 &&
         (entrant.name == spec.name || config.find_bot(entrant.name) == nullptr))) {
      names.insert(entrant.name);
    }
  }
  return names;
}

}  // namespace

void save_renames(const Database& database, const Config& config) {
  const std::vector<Entrant> entrants = database.entrants();
  for (const BotSpec& spec : config.all_bots()) {
    std::set<std::string> names = names_before(spec, entrants, config);
    if (names.empty() && !spec.was.empty()) {
      if (database.last_match_id()) {
        say("warning: {} was \"{}\", says the config, but {} has no such bot", spec.name, spec.was,
            database.path().string());
      } else {
        names.insert(spec.was);
      }
    }
    names.erase(spec.name);
    for (const std::string& name : names) {
      database.rename_bot(name, spec.name);
    }
  }
}

std::vector<EntrantId> save_rulings(const Database& database, const Config& config) {
  std::vector<EntrantId> listed;
  const std::vector<Entrant> entrants = database.entrants();
  for (const BotSpec& spec : config.sidelined) {
    const Entrant* last = nullptr;
    for (const Entrant& entrant : entrants) {
      if (entrant.name == spec.name && !spec.disqualified.empty() &&
          (last == nullptr || entrant.listed_order >= last->listed_order)) {
        last = &entrant;
      }
    }
    listed.push_back(last != nullptr ? last->id : database.enter({.name = spec.name}));
  }
  for (const BotSpec& spec : config.all_bots()) {
    database.disqualify(spec.name, spec.disqualified);
    if (!spec.submission.empty() && spec.submission != spec.name) {
      database.add_upload_name(spec.submission, spec.name);
    }
  }
  return listed;
}

std::vector<Entrant> renamed(std::vector<Entrant> entrants, const Config& config) {
  for (const BotSpec& spec : config.bots) {
    const std::set<std::string> names = names_before(spec, entrants, config);
    for (Entrant& entrant : names.empty() ? std::span<Entrant>() : entrants) {
      if (entrant.name != spec.name && names.contains(entrant.name)) {
        entrant.variant_of = entrant.variant_of.empty() ? entrant.name : entrant.variant_of;
        entrant.name = spec.name;
      }
    }
  }
  return entrants;
}

void keep_first_names(std::span<Contestant> bots, std::span<const Entrant> entrants) {
  std::map<std::string_view, std::vector<const Entrant*>> versions;
  for (const Entrant& entrant : entrants) {
    if (!entrant.version.empty()) {
      versions[entrant.name].push_back(&entrant);
    }
  }
  for (Contestant& bot : bots) {
    if (const auto& known = versions[bot.name]; !known.empty()) {
      const auto same = std::ranges::find(known, bot.version, &Entrant::version);
      bot.variant_of = (same != known.end() ? *same : known.back())->variant_of;
    }
  }
}

RuledEntrants ruled_entrants(const Database& database) {
  RuledEntrants ruled{database.entrants(), {}};
  const fs::path file = config_file_of(database);
  if (std::error_code none; !fs::is_regular_file(file, none)) {
    return ruled;
  }
  Config config;
  try {
    config = load_config(file, Need::settings);
  } catch (const std::invalid_argument& error) {
    if (mentions(folded(read_if_present(file.c_str()).value_or("")), {"disqualified"})) {
      ruled.warning = "the config has an error, so disqualifications are as in the last run";
      if (static std::atomic<bool> has_warned = false; !has_warned.exchange(true)) {
        say("warning: {}", error.what());
      }
    }
    return ruled;
  }
  std::map<std::string, std::string> reasons;
  for (const BotSpec& spec : config.all_bots()) {
    reasons[spec.name] = spec.disqualified;
    for (const std::string& name : names_before(spec, ruled.entrants, config)) {
      reasons[name] = spec.disqualified;
    }
  }
  // Another tournament's config may lie where this one's did.
  const std::string conflict =
      TournamentSettings::of(config).conflict_with(TournamentSettings::of(database));
  for (Entrant& entrant : ruled.entrants) {
    const auto reason = reasons.find(entrant.name);
    if (reason == reasons.end() || reason->second == entrant.disqualified) {
      continue;
    }
    if (conflict.empty()) {
      entrant.disqualified = reason->second;
    } else {
      // Pages show this, so it must not say how the two differ: that may be by the seed.
      ruled.warning =
          "the config beside it is not this tournament's, so disqualifications are as in the last "
          "run";
    }
  }
  return ruled;
}

}  // namespace snakeladder
