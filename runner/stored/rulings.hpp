#pragma once

#include "runner/stored/identity.hpp"
#include "storage/database.hpp"

namespace snakeladder {

// A ruling is what a config says about a bot that may have played: that it was renamed, is
// disqualified, or is a reference.

// If a bot is renamed without `was` and its name is given to a newcomer, the newcomer would get its
// results and its stderr. The key `submission` shows that by moving to an unknown name, and this
// then throws std::invalid_argument.
void require_no_hidden_rename(std::span<const BotSpec> specs, const Registry& known);

// Gives the database's bots under the config's rulings, and stores nothing. It warns of a `was`
// that names no bot, and throws std::invalid_argument if two bots that have met are said to be one,
// or for a hidden rename.
Registry registry_under(const Config& config, const Database& database);

// A reader takes disqualifications from the database's config as that is now, so that they need no
// run. It does the same with the keys `reference` and `late`. Names stay as they were last run, and
// so does all else if the config is not there.
struct RuledRegistry {
  Registry registry;
  std::string warning;  // if the config is there but cannot be used
  // These are all the bots of the config, if it can be used. Some may not have been entered yet.
  std::vector<BotSpec> specs{};

  // Says whether some bot came as an upload, or is a reference, as in a course or a league. The
  // bots then have authors who are rivals.
  bool has_entries() const;
};
RuledRegistry registry_for_reading(const Database& database);

}  // namespace snakeladder
