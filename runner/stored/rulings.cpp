#include "runner/stored/rulings.hpp"

#include <algorithm>
#include <atomic>

#include "runner/base/console.hpp"
#include "runner/base/files.hpp"
#include "runner/base/strings.hpp"
#include "runner/stored/settings.hpp"

namespace snakeladder {
namespace {

// Two entrants that have met, in a stored match or in a plan, cannot turn out to be one.
void require_never_together(const Database& database, const Registry& before,
                            const Registry& after) {
  for (const Entrant& later : after.entrants) {
    if (later.same_as == before.entrants[index(later.id)].same_as) {
      continue;
    }
    const EntrantId earlier = id_for_matches(later);
    const auto has_both = [&](const StageRecord& stage) {
      return std::ranges::count(stage.roster, earlier) != 0 &&
             std::ranges::count(stage.roster, later.id) != 0;
    };
    if (database.have_met(earlier, later.id) || std::ranges::any_of(database.stages(), has_both)) {
      const std::string& first_name = before.entrants[index(earlier)].name;
      refuse("{} cannot be what was {}: in {} the two have met", later.name,
             first_name != later.name ? first_name : before.entrants[index(later.id)].name,
             database.path().string());
    }
  }
}

// If a bot is renamed without `was` and its name is given to a newcomer, the newcomer would get its
// results and its stderr. Only the key `submission` shows that, by moving to an unknown name.
void require_no_hidden_rename(const Config& config, const Registry& known) {
  for (const BotSpec& spec : config.all_bots()) {
    const auto has_its_upload = [&](const BotRecord& bot) {
      return std::ranges::count(bot.upload_names, spec.submission) != 0;
    };
    const auto stored = std::ranges::find_if(known.bots, has_its_upload);
    if (stored == known.bots.end() || !spec.was.empty() || !spec.from.empty() ||
        std::ranges::count(known.bots, spec.name, &BotRecord::name) != 0) {
      continue;
    }
    const BotSpec* holder = config.find_bot(stored->name);
    // A bot with a later upload from a course site is still itself, and the other is its copy.
    if (holder != nullptr && holder->name == stored->name &&
        holder->submission != spec.submission &&
        (holder->submission.empty() || holder->submission == holder->name)) {
      refuse(
          "{0}: {1} has the upload with which {2} has played, so the new {2} would get that bot's "
          "results. If {1} was {2}, play once with was = \"{2}\" and without the new {2}. If not, "
          "remove {1}'s key `submission`",
          config.file.string(), spec.name, stored->name);
    }
  }
}

}  // namespace

Registry registry_under(const Config& config, const Database& database) {
  const Registry known = database.registry();
  require_no_hidden_rename(config, known);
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
  require_never_together(database, known, registry);
  return registry;
}

bool RuledRegistry::has_entries() const {
  const auto has_upload = [](const BotRecord& bot) { return !bot.upload_names.empty(); };
  const auto has_submission = [](const BotSpec& spec) { return !spec.submission.empty(); };
  return std::ranges::any_of(registry.entrants, &Entrant::is_reference) ||
         std::ranges::any_of(registry.bots, has_upload) ||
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
