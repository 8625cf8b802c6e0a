#pragma once

#include <optional>
#include <span>
#include <string>

#include "runner/stored/settings.hpp"
#include "runner/web/audience.hpp"
#include "storage/database.hpp"

namespace snakeladder {

// Gives all that the viewer draws of a stored match, as page/types.js describes it. Gives nothing
// if that would take more than `most_bytes`, or if the match was pruned.
std::optional<std::string> replay_json(const Database& database, const TournamentSettings& settings,
                                       std::span<const Entrant> entrants, MatchId id,
                                       const Audience& audience, std::size_t most_bytes);

}  // namespace snakeladder
