#pragma once

#include <map>

#include "runner/analysis/statistics.hpp"
#include "runner/stored/author.hpp"

namespace snakeladder {

// Finds what an author's page tells of their own bot. It reads the matches once, for all authors.
class AuthorFacts {
 public:
  AuthorFacts(const Database& database, const Statistics& statistics);

  // Gives the matches that the author should be able to watch, the most telling first.
  std::vector<MatchId> matches_of(const Author& author) const;
  // Gives the bot's last forfeit by each cause in each version, the newest version's first.
  std::vector<ForfeitExample> forfeits_of(const Author& author) const;

 private:
  using TimedMatch = std::pair<std::int64_t, MatchId>;

  const Statistics& statistics_;
  std::vector<Entrant> entrants_;
  std::map<BotId, std::vector<ForfeitExample>> forfeits_;
  std::map<BotId, std::vector<TimedMatch>> latest_;  // The newest match comes first.
};

}  // namespace snakeladder
