#pragma once

#include <functional>
#include <vector>

#include "runner/rating/estimate.hpp"

namespace snakeladder {

// The mixture of bots that no bot beats on average, with the greatest entropy.
struct Equilibrium {
  // Of more bots, only this many are tried: the best half, and those that do best against them.
  static constexpr std::size_t most_bots = 128;
  // With more that may have a share, the shares get no intervals.
  static constexpr std::size_t most_in_doubt = 40;

  std::vector<Estimate> shares;  // by bot
  std::vector<double> scores;    // by bot, against the mixture
};

struct UncertainScore {
  double value;
  double deviation;
  // From the value to the middle of its interval. After one win, most of the doubt lies below.
  double offset = 0;
};

// Bots are numbered from the best. `score_of` gives that of the first against the second. The
// intervals are those of the equilibria of scores drawn around these.
Equilibrium find_equilibrium(
    std::size_t bots, const std::function<UncertainScore(std::size_t, std::size_t)>& score_of);

}  // namespace snakeladder
