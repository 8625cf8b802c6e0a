#pragma once

#include <optional>
#include <span>
#include <string>

#include "runner/stored/settings.hpp"
#include "storage/database.hpp"

namespace snakeladder {

struct ReplayOptions {
  std::size_t most_bytes;
  bool with_stderr;
};

// All that the viewer draws of a stored match, as page/types.js describes it. Nothing if that would
// take more bytes, which is mostly known without playing it.
std::optional<std::string> replay_json(const Database& database, const TournamentSettings& settings,
                                       std::span<const Entrant> entrants, MatchId id,
                                       ReplayOptions options);

}  // namespace snakeladder
