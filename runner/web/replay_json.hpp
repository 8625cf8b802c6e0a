#pragma once

#include <optional>
#include <span>
#include <string>

#include "runner/stored/author.hpp"
#include "runner/stored/settings.hpp"
#include "storage/database.hpp"

namespace snakeladder {

struct ReplayOptions {
  std::size_t most_bytes;
  bool with_stderr;
  // With an author, the other bots' stderr, figures and evidence of forfeits are left out.
  std::optional<Author> author{};
};

// Gives all that the viewer draws of a stored match, as page/types.js describes it. Gives nothing
// if that would take more than `most_bytes`, or if the match was pruned.
std::optional<std::string> replay_json(const Database& database, const TournamentSettings& settings,
                                       std::span<const Entrant> entrants, MatchId id,
                                       const ReplayOptions& options);

}  // namespace snakeladder
