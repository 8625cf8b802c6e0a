#include "runner/replay/verify.hpp"

#include "runner/base/console.hpp"
#include "runner/base/progress.hpp"
#include "runner/base/strings.hpp"
#include "runner/stored/settings.hpp"

namespace snakeladder {
namespace {

// Says how the match differs from its stored result, or gives an empty text. It subtracts the
// ferret's steps from `visits`, which therefore ends at 0 if the stored counts are right.
std::string difference(const MatchRecord& match, const TournamentSettings& settings,
                       std::span<std::int64_t> visits) {
  const Game game = settings.play_out(match, [&](int cell) { --visits[cell]; });
  if (game.ticks() != match.ticks) {
    return fmt::format("it lasts {} ticks, not {}", game.ticks(), match.ticks);
  }
  const std::vector<Score> scores = game.scores();
  for (Seat seat = 0; seat < scores.size(); ++seat) {
    if (scores[seat] != match.seats[seat] ||
        SeatEnd::of(game.player(seat)) != match.seats[seat].end ||
        place_of(seat, scores, settings.rank_by) != match.seats[seat].place) {
      return fmt::format("the result of seat {} is not the stored one", seat);
    }
  }
  return {};
}

}  // namespace

std::int64_t verify_matches(const Database& database, std::optional<MatchId> only,
                            const std::function<void(const std::string&)>& report) {
  const TournamentSettings settings = TournamentSettings::of(database);
  std::vector<std::vector<std::int64_t>> visits;
  for (const Scenario& scenario : settings.scenarios) {
    visits.push_back(database.ferret_visits(scenario));
  }
  std::int64_t matches = 0;
  Progress progress("playing the matches again", database.count_matches());
  std::int64_t pruned = 0;
  const auto check = [&](const MatchRecord& match) {
    progress.advance();
    if (is_pruned(match)) {
      ++pruned;
      return;
    }
    ++matches;
    std::string fault;
    try {
      fault = difference(match, settings, visits[index(match.scenario)]);
    } catch (const std::invalid_argument& error) {
      fault = error.what();
    }
    if (!fault.empty()) {
      report(fmt::format("match {} differs: {}", number(match.id), fault));
    }
  };
  if (only) {
    const MatchRecord match = database.match(*only);
    require_replay(database, match);
    check(match);
    return matches;
  }
  try {
    database.for_each_match(Database::Detail::everything, check);
  } catch (const std::invalid_argument& damage) {
    report(damage.what());
    return matches;
  }
  if (pruned > 0) {
    say("note: {} pruned, and cannot be played again",
        counted(pruned, "match was", "matches were"));
  }
  // The steps of pruned matches are left over.
  const auto is_off = [&](std::int64_t left) { return left < 0 || (left > 0 && pruned == 0); };
  std::int64_t off = 0;
  for (const std::vector<std::int64_t>& cells : visits) {
    off += std::ranges::count_if(cells, is_off);
  }
  if (off != 0) {
    report(fmt::format("ferret_cells differs from the matches in {}", counted(off, "cell")));
  }
  return matches;
}

}  // namespace snakeladder
