#pragma once

#include <string>
#include <vector>

#include "runner/stored/author.hpp"
#include "runner/stored/settings.hpp"

namespace snakeladder {

// Says how each snake of a stored match ended, with the evidence. The text is printable. An
// author gets no machine's name, and no evidence of other bots' forfeits.
std::string explain_match(const Database& database, MatchId id,
                          const std::optional<Author>& author);

// Gives some of the same sentences, for each seat: how the snake ended, and what decided its place.
// They have no stderr, and leave out the search for an escape, which may take seconds. Without
// `with_figures`, they do not say what time or memory a forfeit took. Bots' names are not made
// printable.
std::vector<std::vector<std::string>> explain_endings(
    const Database& database, const TournamentSettings& settings, std::span<const Entrant> entrants,
    const MatchRecord& match, const std::optional<Author>& author, bool with_figures);

}  // namespace snakeladder
