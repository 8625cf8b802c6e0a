#include "runner/stored/identity.hpp"

#include <algorithm>
#include <map>

namespace snakeladder {
namespace {

using NameList = std::vector<std::string> BotRecord::*;

// A name in such a list belongs to one bot only, which is the last to have had it.
void give_name(std::vector<BotRecord>& bots, BotId owner, NameList list, const std::string& name) {
  if (name.empty() || std::ranges::count(bots[index(owner)].*list, name) != 0) {
    return;
  }
  for (BotRecord& bot : bots) {
    std::erase(bot.*list, name);
  }
  (bots[index(owner)].*list).push_back(name);
}

void join(Registry& registry, BotId kept, BotId other) {
  const BotRecord emptied = std::exchange(registry.bots[index(other)], BotRecord{.id = other});
  BotRecord& bot = registry.bots[index(kept)];
  std::ranges::copy(emptied.former_names, std::back_inserter(bot.former_names));
  std::ranges::copy(emptied.upload_names, std::back_inserter(bot.upload_names));
  bot.listed = bot.listed || emptied.listed;
  bot.disqualified = bot.disqualified.empty() ? emptied.disqualified : bot.disqualified;
  for (Entrant& entrant : registry.entrants) {
    entrant.bot = entrant.bot == other ? kept : entrant.bot;
  }
}

// Gives the one bot that the claim is about, which is a new one if none is known.
BotId settle(Registry& registry, const BotClaim& claim, std::span<const BotClaim> all_claims) {
  std::vector<BotRecord>& bots = registry.bots;
  std::vector<BotId> selves = earlier_selves(bots, claim, all_claims);
  const auto named = std::ranges::find(bots, claim.name, &BotRecord::name);
  if (named != bots.end() && std::ranges::count(selves, named->id) == 0) {
    selves.push_back(named->id);
  }
  if (selves.empty()) {
    bots.push_back({BotId{std::ssize(bots)}, claim.name});
    return bots.back().id;
  }
  const BotId kept = std::ranges::min(selves);
  for (const BotId self : selves) {
    const std::string name = bots[index(self)].name;
    if (self != kept) {
      join(registry, kept, self);
    }
    if (name != claim.name) {
      give_name(bots, kept, &BotRecord::former_names, name);
    }
  }
  bots[index(kept)].name = claim.name;
  return kept;
}

void update_entrants(Registry& registry) {
  std::map<std::pair<BotId, std::string>, Entrant*> first_entered;
  for (Entrant& entrant : registry.entrants) {
    const BotRecord& bot = registry.bots[index(entrant.bot)];
    entrant.name = bot.name;
    entrant.disqualified = bot.disqualified;
    entrant.is_reference = bot.is_reference;
    Entrant& first = *first_entered.try_emplace({bot.id, entrant.version}, &entrant).first->second;
    if (&first != &entrant) {
      entrant.same_as = first.id;
      first.listed = first.listed || entrant.listed;
      first.listed_order = std::max(first.listed_order, entrant.listed_order);
      entrant.listed = false;
    }
  }
}

}  // namespace

std::vector<BotClaim> claims_of(std::span<const BotSpec> specs) {
  std::vector<BotClaim> claims;
  for (const BotSpec& spec : specs) {
    claims.push_back(
        {spec.name, spec.was, spec.submission, spec.disqualified, spec.reference, spec.late});
  }
  return claims;
}

std::vector<BotId> earlier_selves(std::span<const BotRecord> bots, const BotClaim& claim,
                                  std::span<const BotClaim> all_claims) {
  std::vector<BotId> selves;
  if (claim.was.empty()) {
    return selves;
  }
  const auto named = std::ranges::find(bots, claim.was, &BotRecord::name);
  if (named != bots.end()) {
    selves.push_back(named->id);
    // Once a name has been taken again, it no longer means the bot that gave it up.
    if (named->listed) {
      return selves;
    }
  }
  for (const BotRecord& bot : bots) {
    if (bot.name == claim.was || std::ranges::count(bot.former_names, claim.was) == 0) {
      continue;
    }
    const bool is_claimed_by_another = std::ranges::any_of(all_claims, [&](const BotClaim& other) {
      return other.name != claim.name && (other.name == bot.name || other.was == bot.name);
    });
    if (!is_claimed_by_another) {
      selves.push_back(bot.id);
    }
  }
  return selves;
}

Registry identify(Registry known, std::span<const BotClaim> claims) {
  for (const BotClaim& claim : claims) {
    const BotId bot = settle(known, claim, claims);
    give_name(known.bots, bot, &BotRecord::former_names, claim.was);
    give_name(known.bots, bot, &BotRecord::upload_names, claim.upload);
    BotRecord& record = known.bots[index(bot)];
    record.disqualified = claim.disqualified.value_or(record.disqualified);
    record.is_reference = claim.is_reference.value_or(record.is_reference);
    record.is_late = claim.is_late.value_or(record.is_late);
  }
  update_entrants(known);
  return known;
}

std::vector<const Entrant*> last_versions_in(const Registry& registry) {
  std::vector<const Entrant*> versions(registry.bots.size());
  for (const Entrant& entrant : registry.entrants) {
    const Entrant*& last = versions[index(entrant.bot)];
    const bool was_in_play = entrant.listed || entrant.listed_order > 0;
    if (was_in_play && !entrant.version.empty() && !entrant.same_as &&
        (last == nullptr || std::pair(last->listed, last->listed_order) <=
                                std::pair(entrant.listed, entrant.listed_order))) {
      last = &entrant;
    }
  }
  return versions;
}

}  // namespace snakeladder
