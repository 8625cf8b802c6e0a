#pragma once

#include <span>
#include <string>
#include <vector>

#include "runner/config/config.hpp"
#include "runner/match/contestant.hpp"
#include "storage/database.hpp"

namespace snakeladder {

// What a config says of bots that may have played: that one is disqualified, or was renamed.

// These two are called in a transaction: the first before the bots are entered, the second after.
void save_renames(const Database& database, const Config& config);
// Returns the entrants that stand for the sidelined bots in a ranking.
std::vector<EntrantId> save_rulings(const Database& database, const Config& config);

// The entrants as save_renames would leave them.
std::vector<Entrant> renamed(std::vector<Entrant> entrants, const Config& config);
// A renamed bot keeps the seeds of the name that it first played under, in new versions too.
void keep_first_names(std::span<Contestant> bots, std::span<const Entrant> entrants);

// The database's entrants under the disqualifications of its config as that is now, so that a
// ruling needs no run. Without the config, those of the last run hold.
struct RuledEntrants {
  std::vector<Entrant> entrants;
  std::string warning;  // if the config's cannot be used
};
RuledEntrants ruled_entrants(const Database& database);

}  // namespace snakeladder
