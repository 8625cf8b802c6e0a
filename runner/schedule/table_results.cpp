#include "runner/schedule/table_results.hpp"

#include <algorithm>

namespace snakeladder {

double TableResults::Outcome::lead() const {
  double sum = 0;
  for (const PairedScores::Meeting& meeting : meetings) {
    sum += meeting.candidate - meeting.baseline;
  }
  return sum / static_cast<double>(meetings.size());
}

void TableResults::add(const GroupResult& result) {
  const std::span<const EntrantId> seats = result.group.seats;
  if (result.matches.size() < seats.size()) {
    return;
  }
  const auto [number, candidate] = pool_.turn_of(result.group.id);
  Outcome& table = ended_[number];
  table.scenario = pool_.scenario_at(number);
  table.matches += std::ssize(result.matches);
  ++table.groups;
  if (candidate == 0) {
    for (const MatchRecord& match : result.matches) {
      const auto own = std::ranges::find(match.seats, seats.front(), &SeatRecord::entrant);
      if (own != match.seats.end() && own->place > 1) {
        table.losses.push_back(match.id);
      }
    }
  }
  if (sides_meet()) {
    const std::size_t first_side = seats_of_first_side(seats.size());
    table.forfeits.first.add(result.matches, seats.first(first_side));
    table.forfeits.second.add(result.matches, seats.subspan(first_side));
    double score = 0;
    for (const EntrantId own : seats.first(first_side)) {
      for (const EntrantId other : seats.subspan(first_side)) {
        score += score_in(result, own, other) / double(first_side * (seats.size() - first_side));
      }
    }
    table.meetings = {{0, static_cast<float>(score), static_cast<float>(1 - score)}};
    return;
  }
  (candidate == 0 ? table.forfeits.first : table.forfeits.second)
      .add(result.matches, seats.first(1));
  table.forfeits.opponents.add(result.matches, seats.subspan(1));
  table.meetings.resize(seats.size() - 1);
  for (std::size_t seat = 1; seat < seats.size(); ++seat) {
    PairedScores::Meeting& meeting = table.meetings[seat - 1];
    meeting.opponent = pool_.number_of(seats[seat]);
    (candidate == 0 ? meeting.candidate : meeting.baseline) =
        static_cast<float>(score_in(result, seats.front(), seats[seat]));
  }
}

std::optional<TableResults::Outcome> TableResults::take() {
  const auto next = ended_.find(taken_);
  if (next == ended_.end() || next->second.groups < pool_.setup().candidates) {
    return std::nullopt;
  }
  ++taken_;
  return std::move(ended_.extract(next).mapped());
}

Advantage TableResults::advantage_in(const PairedScores& scores) const {
  const auto [elo, error, likelihood_of_superiority, bound] = scores.advantage();
  const double part = sides_meet() ? 0.5 : 1;
  return {part * elo, part * error, likelihood_of_superiority, bound};
}

double TableResults::log_likelihood_ratio_in(const PairedScores& scores,
                                             const Hypotheses& hypotheses) const {
  const double times = sides_meet() ? 2 : 1;
  return scores.log_likelihood_ratio(
      {times * hypotheses.elo0, times * hypotheses.elo1, hypotheses.alpha, hypotheses.beta});
}

}  // namespace snakeladder
