#include "runner/tournament/audit.hpp"

#include "runner/text/strings.hpp"
#include "runner/tournament/terms.hpp"

namespace snakeladder {
namespace {

// Empty if there is none.
std::string difference(const MatchRecord& match, const Terms& terms,
                       std::span<std::int64_t> visits) {
  if (std::ssize(match.seats) != terms.players) {
    return fmt::format("it has {}", counted(std::ssize(match.seats), "seat"));
  }
  const Game game = terms.play_out(match, [&](int cell) { --visits[cell]; });
  if (game.ticks() != match.ticks) {
    return fmt::format("it lasts {} ticks, not {}", game.ticks(), match.ticks);
  }
  const std::vector<Score> scores = game.scores();
  for (Seat seat = 0; seat < scores.size(); ++seat) {
    if (scores[seat] != score_of(match.seats[seat]) ||
        place_of(seat, scores, terms.rank_by) != match.seats[seat].place) {
      return fmt::format("the result of seat {} is not the stored one", seat);
    }
  }
  return {};
}

}  // namespace

std::int64_t audit(const Database& database, std::optional<std::int64_t> only,
                   const std::function<void(const std::string&)>& report) {
  const Terms terms = Terms::of(database);
  std::vector<std::int64_t> visits =
      database.ferret_visits(terms.match.rules.width, terms.match.rules.height);
  std::int64_t matches = 0;
  const auto check = [&](const MatchRecord& match) {
    ++matches;
    std::string fault;
    try {
      fault = difference(match, terms, visits);
    } catch (const std::invalid_argument& error) {
      fault = error.what();
    }
    if (!fault.empty()) {
      report(fmt::format("match {} differs: {}", match.id, fault));
    }
  };
  if (only) {
    check(database.match(*only));
    return matches;
  }
  database.for_each_match(Database::Detail::replays, check);
  if (const std::int64_t stored = database.count_matches(); stored != matches) {
    report(fmt::format("{} no seats", counted(stored - matches, "match has", "matches have")));
  }
  if (const auto off = std::ssize(visits) - std::ranges::count(visits, 0); off != 0) {
    report(fmt::format("ferret_cells differs from the matches in {}", counted(off, "cell")));
  }
  return matches;
}

}  // namespace snakeladder
