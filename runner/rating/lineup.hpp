#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <span>
#include <utility>
#include <vector>

namespace snakeladder {

// Says who sits at a table, whatever their seats. It has each bot once, with the number of its
// copies, in the order of the bots' numbers.
using Lineup = std::vector<std::pair<std::size_t, std::size_t>>;

// Gives the opponents of the lineup's `member`th bot, which include its other copies.
inline Lineup opponents_in(Lineup lineup, std::size_t member) {
  --lineup[member].second;
  std::erase_if(lineup, [](const auto& one) { return one.second == 0; });
  return lineup;
}

// Says whether one bot sits among copies of another. Any duel of two bots is such a table.
inline bool is_invasion(const Lineup& lineup) {
  return lineup.size() == 2 && std::min(lineup[0].second, lineup[1].second) == 1;
}

// Counts the ways to put the lineup into a row of seats.
inline double seatings_of(const Lineup& lineup) {
  double seatings = 1;
  double seats = 0;
  for (const auto& [bot, copies] : lineup) {
    for (std::size_t copy = 1; copy <= copies; ++copy) {
      seatings *= ++seats / static_cast<double>(copy);
    }
  }
  return seatings;
}

// Gives the chance of one of those seatings, if each seat's bot is drawn by these shares.
inline double chance_of_seating(const Lineup& lineup, std::span<const double> shares) {
  double chance = 1;
  for (const auto& [bot, copies] : lineup) {
    for (std::size_t copy = 0; copy < copies; ++copy) {
      chance *= shares[bot];
    }
  }
  return chance;
}

// Counts the lineups of a table, without those that hold only one bot.
inline double count_mixed_lineups(std::size_t bots, std::size_t players) {
  double lineups = 1;
  for (std::size_t seat = 1; seat <= players; ++seat) {
    lineups = lineups * static_cast<double>(bots + seat - 1) / static_cast<double>(seat);
  }
  return std::round(lineups) - static_cast<double>(bots);
}

}  // namespace snakeladder
