#include "runner/analysis/exclusion.hpp"

#include <algorithm>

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
}

bool Exclusion::leaves_out(const Results::Match& match) const {
  return std::ranges::any_of(match.seats, [&](const Results::Seat& seat) {
    return has(static_cast<EntrantId>(seat.placing.entrant));
  });
}

bool Exclusion::leaves_out(const MatchRecord& match) const {
  return std::ranges::any_of(match.seats,
                             [&](const SeatRecord& seat) { return has(seat.entrant); });
}

}  // namespace snakeladder
