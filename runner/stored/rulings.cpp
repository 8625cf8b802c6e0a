#include "runner/stored/rulings.hpp"

#include <algorithm>
#include <atomic>
#include <map>
#include <set>

#include "runner/base/console.hpp"
#include "runner/base/files.hpp"
#include "runner/base/strings.hpp"
#include "runner/stored/settings.hpp"

namespace snakeladder {
namespace {

// The bot of `earlier` would be joined to `other`, under this name.
[[noreturn]] void refuse_to_join(const std::string& name, const Entrant& earlier,
                                 const BotRecord& other, const Database& database) {
  refuse("{} cannot be what was {}: in {} the two have met", name,
         earlier.name != name ? earlier.name : other.name, database.path().string());
}

// Two bots that have met are rivals, and cannot turn out to be one.
void require_never_met(const Database& database, const Registry& before, const Registry& after) {
  std::map<BotId, std::set<BotId>> joined_into;
  for (const Entrant& later : after.entrants) {
    const Entrant& earlier = before.entrants[index(later.id)];
    std::set<BotId>& joined = joined_into[later.bot];
    if (joined.contains(earlier.bot)) {
      continue;
    }
    for (const BotId other : joined) {
      if (database.have_met(earlier.bot, other)) {
        refuse_to_join(later.name, earlier, before.bots[index(other)], database);
      }
    }
    joined.insert(earlier.bot);
  }
}

// Nor can two entrants of one plan, even if they have yet to meet.
void require_never_planned_together(const Database& database, const Registry& before,
                                    const Registry& after) {
  for (const Entrant& later : after.entrants) {
    const Entrant& earlier = before.entrants[index(later.id)];
    const Entrant& twin = before.entrants[index(id_for_matches(later))];
    const auto has_both = [&](const StageRecord& stage) {
      return std::ranges::count(stage.roster, twin.id) != 0 &&
             std::ranges::count(stage.roster, later.id) != 0;
    };
    if (later.same_as != earlier.same_as && std::ranges::any_of(database.stages(), has_both)) {
      refuse_to_join(later.name, earlier, before.bots[index(twin.bot)], database);
    }
  }
}

bool has_upload(const BotRecord& bot, const BotSpec& spec) {
  return std::ranges::count(bot.upload_names, spec.submission) != 0;
}

}  // namespace

void require_no_hidden_rename(std::span<const BotSpec> specs, const Registry& known) {
  for (const BotSpec& spec : specs) {
    const bool is_unknown = std::ranges::count(known.bots, spec.name, &BotRecord::name) == 0;
    if (!is_unknown || !spec.was.empty() || !spec.from.empty()) {
      continue;
    }
    for (const BotRecord& bot : known.bots) {
      if (!has_upload(bot, spec)) {
        continue;
      }
      // If the entry with the known name has such an upload too, the unknown one is its copy.
      const auto namesake = std::ranges::find(specs, bot.name, &BotSpec::name);
      if (namesake != specs.end() && !has_upload(bot, *namesake)) {
        refuse(
            "the config gives {0} the upload with which {1} has played, so its new {1} would get "
            "that bot's results. If {0} was {1}, play once with was = \"{1}\" and without the new "
            "{1}. If not, remove {0}'s key `submission`",
            spec.name, bot.name);
      }
    }
  }
}

Registry registry_under(const Config& config, const Database& database) {
  const Registry known = database.registry();
  require_no_hidden_rename(config.all_bots(), known);
  std::vector<BotClaim> claims = claims_of(config.all_bots());
  // A new database takes any `was` on trust, since a shard may be merged with older ones.
  const bool has_played = database.last_match_id().has_value();
  for (BotClaim& claim : claims) {
    if (has_played && !claim.was.empty() && earlier_selves(known.bots, claim, claims).empty()) {
      say("warning: {} was \"{}\", says the config, but {} has no such bot", claim.name, claim.was,
          database.path().string());
      claim.was.clear();
    }
  }
  Registry registry = identify(known, claims);
  require_never_met(database, known, registry);
  require_never_planned_together(database, known, registry);
  return registry;
}

bool RuledRegistry::has_entries() const {
  const auto is_upload = [](const BotRecord& bot) { return !bot.upload_names.empty(); };
  const auto has_submission = [](const BotSpec& spec) { return !spec.submission.empty(); };
  return std::ranges::any_of(registry.entrants, &Entrant::is_reference) ||
         std::ranges::any_of(registry.bots, is_upload) ||
         std::ranges::any_of(specs, has_submission);
}

RuledRegistry registry_for_reading(const Database& database) {
  RuledRegistry ruled{database.registry(), {}};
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
      // A server reads again and again, but should say this only once.
      static std::atomic<bool> has_warned = false;
      const bool is_first_time = !has_warned.exchange(true);
      if (is_first_time) {
        say("warning: {}", error.what());
      }
    }
    return ruled;
  }
  std::vector<Entrant>& entrants = ruled.registry.entrants;
  const Registry now = identify(ruled.registry, claims_of(config.all_bots()));
  const TournamentSettings stored = TournamentSettings::of(database);
  config.seed = config.gives_seed ? config.seed : stored.seed;
  if (!TournamentSettings::of(config).conflict_with(stored).empty()) {
    // Pages show this, so it must not say how the two differ: that may be by the seed.
    if (!std::ranges::equal(entrants, now.entrants, {}, &Entrant::disqualified,
                            &Entrant::disqualified)) {
      ruled.warning =
          "the config is not this tournament's, so disqualifications are as in the last run";
    }
    return ruled;
  }
  for (Entrant& entrant : entrants) {
    entrant.disqualified = now.entrants[index(entrant.id)].disqualified;
    entrant.is_reference = now.entrants[index(entrant.id)].is_reference;
  }
  ruled.specs = config.all_bots();
  return ruled;
}

}  // namespace snakeladder
