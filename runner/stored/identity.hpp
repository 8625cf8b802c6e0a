#pragma once

#include <span>

#include "runner/config/config.hpp"
#include "storage/registry.hpp"

namespace snakeladder {

// What a config, or another database, says about who one bot is.
struct BotClaim {
  std::string name;
  std::string was{};
  std::string upload{};
  // These three have no value if the claim does not say. The first is the reason, or an empty text
  // if the bot is not disqualified.
  std::optional<std::string> disqualified{};
  std::optional<bool> is_reference{};
  std::optional<bool> is_late{};
};

std::vector<BotClaim> claims_of(std::span<const BotSpec> specs);

// Says who is who: gives the known bots and entrants as they stand under these claims. No id
// changes. Bots that turn out to be one are joined under the lower id.
Registry identify(Registry known, std::span<const BotClaim> claims);

// Gives the known bots that the claim's `was` stands for. One may have the claim's name already.
std::vector<BotId> earlier_selves(std::span<const BotRecord> bots, const BotClaim& claim,
                                  std::span<const BotClaim> all_claims);

// Gives the version that each bot last had in play, by the bot's id. It is null for a bot that
// never had one.
std::vector<const Entrant*> last_versions_in(const Registry& registry);

// Gives the id under which the entrant's matches are read.
inline EntrantId id_for_matches(const Entrant& entrant) {
  return entrant.same_as.value_or(entrant.id);
}

}  // namespace snakeladder
