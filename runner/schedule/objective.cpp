#include "runner/schedule/objective.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <vector>

namespace snakeladder {
namespace {

// Those who share the first place share the win. The factor makes a lone snake's margin its part of
// the win less an even part, so a gain is the difference of two winning rates.
double part_of_win(const SeatRecord& seat, const MatchRecord& match) {
  if (seat.place != 1) {
    return 0;
  }
  const auto players = static_cast<double>(match.seats.size());
  return (players - 1) / players / double(std::ranges::count(match.seats, 1, &SeatRecord::place));
}

double figure_pursued(Objective objective, const SeatRecord& seat, const MatchRecord& match,
                      const Rules& rules) {
  switch (objective) {
    case Objective::length: return seat.length;
    case Objective::apples: return seat.apples;
    case Objective::kills: return seat.kills;
    case Objective::ferret_visits: return seat.ferret_visits;
    // A duel ends with the first death, so by the ticks played its margin could only be one tick.
    case Objective::survival: return seat.death == Death::none ? rules.max_ticks : seat.died_at - 1;
    case Objective::score:
    case Objective::win: break;
  }
  return part_of_win(seat, match);
}

}  // namespace

std::string_view unit_of(Objective objective) {
  constexpr std::array<std::string_view, objective_names.size()> units{"Elo",
                                                                       "wins per match",
                                                                       "cells of length",
                                                                       "apples per match",
                                                                       "kills per match",
                                                                       "ticks of survival",
                                                                       "ferret visits per match"};
  return units[static_cast<std::size_t>(objective)];
}

Margin margin_in(Objective objective, std::span<const MatchRecord> matches,
                 std::span<const EntrantId> bots, std::size_t own_seats, const Rules& rules) {
  std::vector<double> margins;
  int longest = 0;
  for (const MatchRecord& match : matches) {
    double own = 0;
    double others = 0;
    for (const SeatRecord& seat : match.seats) {
      const bool is_own = std::ranges::count(bots.first(own_seats), seat.entrant) != 0;
      (is_own ? own : others) += figure_pursued(objective, seat, match, rules);
    }
    margins.push_back(own / double(own_seats) - others / double(bots.size() - own_seats));
    longest = std::max(longest, match.ticks);
  }
  // One more death would come half way through a match, on average.
  return Margin::of(margins, objective == Objective::survival ? longest / 2.0 : 1);
}

int decimals_for_margin(double size) {
  return size > 0 ? std::clamp(1 - static_cast<int>(std::floor(std::log10(size))), 1, 6) : 1;
}

std::string describe(const Gain& gain, Objective objective) {
  const std::string size = is_margin(objective)
                               ? fmt::format("{0:.{2}f} +- {1:.{2}f}", gain.size, gain.error,
                                             decimals_for_margin(gain.error))
                               : describe(advantage_in_elo(gain));
  return fmt::format("{} {}", size, unit_of(objective));
}

}  // namespace snakeladder
