#include "runner/web/author_facts.hpp"

#include "runner/stored/entrant_names.hpp"

namespace snakeladder {
namespace {

constexpr std::size_t most_latest_matches = 3;
constexpr std::size_t most_own_forfeits = 20;

}  // namespace

AuthorFacts::AuthorFacts(const Database& database, const Statistics& statistics)
    : statistics_(statistics), entrants_(database.entrants()) {
  std::vector<ForfeitExample> examples = database.forfeit_examples();
  std::ranges::sort(examples, std::greater(), [&](const ForfeitExample& one) {
    return std::pair(recency_of(entrants_[index(one.entrant)]), one.match);
  });
  for (ForfeitExample& example : examples) {
    std::vector<ForfeitExample>& kept = forfeits_[entrants_[index(example.entrant)].bot];
    if (kept.size() < most_own_forfeits) {
      kept.push_back(std::move(example));
    }
  }

  const Counting& counting = statistics.counting();
  const auto note_if_latest = [&](const MatchRecord& match) {
    if (!counting.counts(match)) {
      return;
    }
    const TimedMatch timed{match.ended_ms, match.id};
    for (const SeatRecord& seat : match.seats) {
      std::vector<TimedMatch>& kept = latest_[entrants_[index(seat.entrant)].bot];
      const auto place = std::ranges::lower_bound(kept, timed, std::greater());
      if (place == kept.end() || *place != timed) {
        kept.insert(place, timed);
        kept.resize(std::min(kept.size(), most_latest_matches));
      }
    }
  };
  database.for_each_match_in(counting.ranges, Database::Detail::places, note_if_latest);
}

std::vector<MatchId> AuthorFacts::matches_of(const Author& author) const {
  std::vector<MatchId> matches;
  for (std::size_t bot = 0; bot < statistics_.ranked().size(); ++bot) {
    if (author.owns(statistics_.ranked()[bot].entrant)) {
      for (const TellingLosses::Loss& loss : statistics_.losses().of(bot)) {
        matches.push_back(loss.match_id);
      }
    }
  }
  // These give something to watch for a bot that has never lost, or whose new version has not yet
  // played.
  if (const auto latest = latest_.find(author.bot()); latest != latest_.end()) {
    for (const auto& [time, id] : latest->second) {
      matches.push_back(id);
    }
  }
  // The page links to each forfeit, so only the most telling loss comes before those.
  auto place = matches.begin() + (matches.empty() ? 0 : 1);
  for (const ForfeitExample& forfeit : forfeits_of(author)) {
    place = matches.insert(place, forfeit.match) + 1;
  }
  return matches;
}

std::vector<ForfeitExample> AuthorFacts::forfeits_of(const Author& author) const {
  const auto found = forfeits_.find(author.bot());
  return found != forfeits_.end() ? found->second : std::vector<ForfeitExample>();
}

}  // namespace snakeladder
