#include "runner/tournament/rulings.hpp"

#include <algorithm>
#include <atomic>
#include <map>
#include <tuple>

#include "runner/base/console.hpp"
#include "runner/base/strings.hpp"
#include "runner/tournament/settings.hpp"

namespace snakeladder {

void save_renames(const Database& database, const Config& config) {
  for (const BotSpec& spec : config.all_bots()) {
    const auto has_had_name = [&](const Entrant& entrant) {
      return entrant.name == spec.was || std::ranges::count(entrant.other_names, spec.was) != 0;
    };
    if (spec.was.empty()) {
      continue;
    }
    if (!database.last_match_id() || std::ranges::any_of(database.entrants(), has_had_name)) {
      database.rename_bot(spec.was, spec.name);
    } else {
      say("warning: {} was \"{}\", says the config, but {} has no such bot", spec.name, spec.was,
          database.path().string());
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
      database.add_other_name(spec.submission, spec.name);
    }
  }
  return listed;
}

std::vector<Entrant> renamed(std::vector<Entrant> entrants, const Config& config) {
  for (const BotSpec& spec : config.bots) {
    for (Entrant& entrant : spec.was.empty() ? std::span<Entrant>() : entrants) {
      if (entrant.name == spec.was) {
        entrant.variant_of = entrant.variant_of.empty() ? entrant.name : entrant.variant_of;
        entrant.name = spec.name;
      }
    }
  }
  return entrants;
}

void keep_first_names(std::span<Contestant> bots, std::span<const Entrant> entrants) {
  std::map<std::pair<std::string_view, std::string_view>, std::string_view> first_names;
  for (const Entrant& entrant : entrants) {
    first_names[{entrant.name, entrant.version}] = entrant.variant_of;
  }
  for (Contestant& bot : bots) {
    if (const auto found = first_names.find({bot.name, bot.version}); found != first_names.end()) {
      bot.variant_of = found->second;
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
        say("warning: {}: {}", ruled.warning, error.what());
      }
    }
    return ruled;
  }
  // Another tournament's config may lie where this one's did.
  if (!TournamentSettings::of(config).conflict_with(TournamentSettings::of(database)).empty()) {
    return ruled;
  }
  std::map<std::string, std::string> reasons;
  for (const BotSpec& spec : config.all_bots()) {
    reasons[spec.name] = reasons[spec.was] = spec.disqualified;
  }
  for (Entrant& entrant : ruled.entrants) {
    if (const auto reason = reasons.find(entrant.name); reason != reasons.end()) {
      entrant.disqualified = reason->second;
    }
  }
  return ruled;
}

}  // namespace snakeladder
