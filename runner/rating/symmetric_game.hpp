#pragma once

#include <optional>
#include <span>
#include <vector>

#include "runner/rating/lineup.hpp"

namespace snakeladder {

// A game in which the seat does not matter. It gives each bot's payoff against opponents that are
// drawn from a mixture, as a polynomial in the mixture's shares. Payoffs should lie within about 1
// of each other.
struct SymmetricGame {
  // A term adds `factor` times chance_of_seating(`powers`) to the payoff of `bot`.
  struct Term {
    std::size_t bot;
    Lineup powers;
    double factor;
  };

  std::size_t bots = 0;
  std::vector<Term> terms{};

  void add_payoff(std::size_t bot, const Lineup& opponents, double payoff) {
    terms.push_back({bot, opponents, payoff * seatings_of(opponents)});
  }
  std::vector<double> payoffs_against(std::span<const double> shares) const;
  // Gives each bot's payoff against the mixture, less the mixture's own.
  std::vector<double> gains_against(std::span<const double> shares) const;
};

// In an equilibrium no bot gains. Each one that is returned has been checked to this precision.
constexpr double most_gain_in_equilibrium = 1e-4;

// Gives the shares of the equilibrium to which the even mixture leads, or nothing if the search
// loses its way. Bots with the same payoffs get the same share.
std::optional<std::vector<double>> equilibrium_of(const SymmetricGame& game);

// Each start costs as much as a whole search, so only this many bots give one, from the first on.
constexpr std::size_t most_other_starts = 12;

// Gives the equilibria to which nearly pure populations lead, without the `known` one. A game may
// have still more, such as those from which any small change leads away.
std::vector<std::vector<double>> other_equilibria_of(const SymmetricGame& game,
                                                     std::span<const double> known);

}  // namespace snakeladder
