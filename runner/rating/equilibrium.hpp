#pragma once

#include <functional>
#include <vector>

#include "runner/rating/estimate.hpp"

namespace snakeladder {

// The mixture of bots that no bot beats on average, with the greatest entropy.
struct Equilibrium {
  // In a larger field, only this many bots are tried. Half of them are the best rated, and the
  // others are those that do best against that half.
  static constexpr std::size_t most_bots = 128;
  // If more bots than this may have a share, the shares get no intervals.
  static constexpr std::size_t most_in_doubt = 40;

  std::vector<Estimate> shares;  // by bot
  std::vector<double> scores;    // by bot, against the mixture
  // A gain is a score less one half. The intervals of all bots hold at once.
  std::vector<Estimate> gains;
};

// Gives how many deviations a gain's interval reaches to each side. The matches have picked the
// mixture as well as the bot that gains most, so this allows for every pair of bots.
double deviations_in_gain(std::size_t bots);
// The interval lies around `middle`, and is widened to hold the gain.
Estimate gain_estimate(double gain, double middle, double margin);

struct UncertainScore {
  double value;
  double deviation;
  // This leads from the value to the middle of its interval. After one win, for example, most of
  // the doubt lies below the value.
  double offset = 0;
};

inline UncertainScore uncertain_score(const Estimate& score) {
  const auto [value, low, high] = score;
  return {value, (high - low) / 2 / normal_95, (low + high) / 2 - value};
}

// Bots are numbered from the best. `score_of` gives one bot's score against another. The
// intervals come from the equilibria of many sets of scores, drawn around those.
Equilibrium find_equilibrium(
    std::size_t bots, const std::function<UncertainScore(std::size_t, std::size_t)>& score_of);

}  // namespace snakeladder
