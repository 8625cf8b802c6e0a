#include "runner/schedule/scheduler.hpp"

#include <algorithm>

#include "runner/rating/pair_totals.hpp"

namespace snakeladder {

double score_in(const GroupResult& result, EntrantId bot, EntrantId opponent) {
  double score = 0;
  for (const MatchRecord& match : result.matches) {
    const auto place_of_bot = [&](EntrantId entrant) {
      const auto seat = std::ranges::find(match.seats, entrant, &SeatRecord::entrant);
      return seat != match.seats.end() ? seat->place : 0;
    };
    score += score_against(place_of_bot(bot), place_of_bot(opponent));
  }
  return score / static_cast<double>(result.matches.size());
}

}  // namespace snakeladder
