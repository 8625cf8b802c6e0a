#include "runner/schedule/table_results.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace snakeladder {

double TableResults::lead_in(const Outcome& table) const {
  if (is_margin(objective_)) {
    return lead_by_margins(table);
  }
  double sum = 0;
  for (const PairedScores::Meeting& meeting : table.meetings) {
    sum += meeting.candidate - meeting.baseline;
  }
  return sum / static_cast<double>(table.meetings.size());
}

double TableResults::lead_by_margins(const Outcome& table) const {
  // A forfeit can end a match before the bot falls behind, so by its margin a crash could pay.
  const std::int64_t players = pool_.setup().scenarios[table.scenario].players;
  const auto first_seats =
      static_cast<std::int64_t>(sides_meet() ? seats_of_first_side(players) : 1);
  const std::int64_t second_seats = sides_meet() ? players - first_seats : 1;
  const std::int64_t more_by_second =
      table.forfeits.second.total() * first_seats - table.forfeits.first.total() * second_seats;
  if (more_by_second != 0) {
    return std::copysign(std::numeric_limits<double>::infinity(), more_by_second);
  }
  // The tuner scales leads of any size up, so a rounding error must not pass for one.
  const double lead = double(table.margins[0].mean) - double(table.margins[1].mean);
  return std::abs(lead) < 1e-9 ? 0 : lead * pool_.weight_of(table.scenario);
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
  if (is_margin(objective_)) {
    table.margins.at(candidate) = margin_in(objective_, result.matches, seats,
                                            sides_meet() ? seats_of_first_side(seats.size()) : 1,
                                            pool_.setup().scenarios[table.scenario].rules);
  }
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
