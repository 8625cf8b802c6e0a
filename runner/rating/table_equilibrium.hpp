#pragma once

#include <optional>
#include <vector>

#include "runner/rating/equilibrium.hpp"
#include "runner/rating/table_scores.hpp"

namespace snakeladder {

// A mixture against which no bot scores over one half, when each opponent is drawn from it. The
// scenario is drawn too, each with the same chance, and then one of its sizes of table.
struct TableEquilibrium {
  static constexpr std::size_t most_bots = 64;
  static constexpr std::size_t most_players = 64;
  // This limits the number of settings times the square of the number of bots.
  static constexpr std::size_t most_pairs = 200'000;

  Equilibrium shown;
  std::vector<std::vector<double>> others{};  // the shares of further equilibria
  // No greater part than this of any bot's score against the mixture rests on a model.
  double most_modelled = 0;
};

// The bots' numbers must lie below `bots`, and the limits above must hold. A PayoffModel stands in
// for the lineups that were not played. Gives nothing if the search finds no equilibrium.
std::optional<TableEquilibrium> find_table_equilibrium(std::size_t bots, const TableScores& scores);

}  // namespace snakeladder
