#include "runner/analysis/exclusion.hpp"

#include <algorithm>
#include <bit>

#include "runner/bots/entrant_names.hpp"

namespace snakeladder {

Exclusion::Exclusion(const Results& results, std::span<const std::string> names) {
  for (const Entrant& entrant : results.entrants) {
    left_out_.push_back(!entrant.disqualified.empty());
  }
  for (const std::string& word : names) {
    for (const EntrantId entrant : entrants_named(results.entrants, word, results.source)) {
      left_out_[index(entrant)] = true;
    }
  }
  any_ = std::ranges::count(left_out_, true) != 0;
}

Results::Match Exclusion::applied_to(const Results::Match& match) {
  if (!any_) {
    return match;
  }
  seats_.clear();
  std::ranges::copy_if(match.seats, std::back_inserter(seats_),
                       [&](const Results::Seat& seat) { return !left_out_[seat.placing.entrant]; });
  if (!still_counts(seats_.size(), match.seats.size())) {
    seats_.clear();
  }
  return {match.group, match.scenario, seats_};
}

SeatSet Exclusion::seats_left(const MatchRecord& match) const {
  SeatSet left = 0;
  for (Seat seat = 0; seat < match.seats.size(); ++seat) {
    left |= has(match.seats[seat].entrant) ? 0 : seat_bit(seat);
  }
  return still_counts(std::popcount(left), match.seats.size()) ? left : 0;
}

int Exclusion::place_of(const MatchRecord& match, Seat seat) const {
  const int place = match.seats[seat].place;
  return place - static_cast<int>(std::ranges::count_if(match.seats, [&](const SeatRecord& other) {
           return other.place < place && has(other.entrant);
         }));
}

MatchRecord Exclusion::applied_to(const MatchRecord& match) const {
  MatchRecord rest = match;
  rest.seats.clear();
  rest.metrics.clear();
  for (SeatSet left = seats_left(match); left != 0;) {
    const Seat seat = pop_seat(left);
    for (const MetricRecord& metric : match.metrics) {
      if (metric.seat == seat) {
        rest.metrics.emplace_back(metric).seat = rest.seats.size();
      }
    }
    rest.seats.emplace_back(match.seats[seat]).place = place_of(match, seat);
  }
  return rest;
}

}  // namespace snakeladder
