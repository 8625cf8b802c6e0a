#pragma once

#include <optional>
#include <string>
#include <vector>

#include "runner/values/ids.hpp"

namespace snakeladder {

// The intervals of the bots that a ranking lists need a square matrix with a row for each, and the
// time to work them out grows with the cube of that number.
constexpr std::size_t most_listed_bots = 5000;
// Each listed bot also needs a number for each earlier version.
constexpr std::size_t most_entrants = 50'000;

// Says why a bot's latest files cannot play.
struct BuildFailure {
  std::string cause;      // empty if they can. It may quote paths and the build's log
  std::string version{};  // of those files; empty if they make none

  bool operator==(const BuildFailure&) const = default;
};

// One author's player, through all its names and versions. Its id never changes.
struct BotRecord {
  BotId id{};
  std::string name;  // empty once it has been joined to another bot
  // Commands also find the bot by these names. No two bots have the same former name.
  std::vector<std::string> former_names{};
  std::vector<std::string> upload_names{};
  std::string disqualified{};      // the reason; empty if it is not
  std::string previous_version{};  // what NAME@prev meant when it last played; empty if nothing
  bool listed = false;             // whether one of its entrants is
  bool is_reference = false;       // It is rated, but takes no place.
  bool is_late = false;            // Its latest upload was marked as late.
  BuildFailure failure{};
};

// One version of one bot. Matches refer to these.
struct Entrant {
  EntrantId id{};
  std::string name;     // a copy of its bot's
  std::string version;  // empty for a bot that could not be built
  bool listed = false;  // in the config as it was last run
  // This rises with each listing, so it orders a bot's versions by when they were last current.
  std::int64_t listed_order = 0;
  std::string build{};         // the version of its files alone; empty if that is `version`
  std::string params = "{}";   // JSON
  std::string seed_name{};     // the name that its seeds are made from; empty for `name`
  std::string disqualified{};  // a copy of its bot's
  BotId bot{};
  // If two bots turn out to be one, a version may have been entered twice. Whatever refers to the
  // later entrant is then read as referring to this earlier one.
  std::optional<EntrantId> same_as{};
  bool is_reference = false;  // a copy of its bot's
  bool is_benched = false;    // by the last ladder that it was in
};

// Who is who in a tournament. Both lists are indexed by id.
struct Registry {
  std::vector<BotRecord> bots;
  std::vector<Entrant> entrants;
};

}  // namespace snakeladder
