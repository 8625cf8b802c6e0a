#include "runner/analysis/fairness.hpp"

#include <algorithm>

namespace snakeladder {

void Fairness::add(GroupRecords group) {
  const auto matches = static_cast<double>(group.size());
  const std::size_t players = group.front().seats.size();
  const int max_ticks = scenarios_[index(group.front().scenario)].rules.max_ticks;
  seat_scores_.resize(std::max(seat_scores_.size(), players));
  const auto opponents = static_cast<double>(players - 1);
  for (std::size_t seat = 0; opponents > 0 && seat < players; ++seat) {
    double score = 0;
    for (const MatchRecord& match : group) {
      // The loop below also counts a draw of the seat with itself.
      score -= 0.5;
      for (const SeatRecord& other : match.seats) {
        score += score_against(match.seats[seat].place, other.place);
      }
    }
    seat_scores_[seat].add_group(score / opponents, matches);
  }
  const auto is_draw = [](const MatchRecord& match) {
    return std::ranges::count(match.seats, 1, &SeatRecord::place) > 1;
  };
  draws_.add_group(double(std::ranges::count_if(group, is_draw)), matches);
  at_max_ticks_.add_group(double(std::ranges::count(group, max_ticks, &MatchRecord::ticks)),
                          matches);
  with_forfeit_.add_group(double(std::ranges::count_if(group, has_forfeit)), matches);
}

Table Fairness::seats() const {
  Table result{{{"seat"}, {"matches"}}};
  add_estimate_columns(result.columns, "score", 3);
  for (std::int64_t seat = 0; seat < std::ssize(seat_scores_); ++seat) {
    if (const GroupedRatio& score = seat_scores_[seat]; score.groups() > 0) {
      add_estimate(result.rows.emplace_back(Row{seat, std::int64_t(score.base())}),
                   score.as_share());
    }
  }
  return result;
}

Table Fairness::matches() const {
  Table result{{{"measure"}, {"matches"}}};
  add_estimate_columns(result.columns, "share", 3);
  for (const auto& [measure, share] :
       {std::pair("draws", draws_), std::pair("max_ticks", at_max_ticks_),
        std::pair("forfeits", with_forfeit_)}) {
    if (share.groups() > 0) {
      add_estimate(result.rows.emplace_back(Row{measure, std::int64_t(share.amount())}),
                   share.as_share());
    }
  }
  return result;
}

}  // namespace snakeladder
