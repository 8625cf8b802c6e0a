#pragma once

#include "runner/rating/fit.hpp"
#include "runner/rating/information.hpp"

namespace snakeladder {

// The claim that no other bot leads one of the best `count` by more than `within` Elo.
struct BestBots {
  std::size_t count = 1;
  double within = 20;
};

// With fewer groups, a rating's error is too far from normal to settle that claim.
constexpr std::int64_t groups_to_test_a_leader = 20;

// How that claim fares when ratings are drawn from what the results leave possible.
struct Doubt {
  // This is under 5%, because a ladder looks often and stops at its first good look.
  static constexpr double tolerated = 0.04;

  // This share of the draws breaks the claim.
  double share = 1;
  // Each such draw gives a pair: the weakest of the best bots, and the strongest of the rest.
  std::vector<std::pair<std::size_t, std::size_t>> pairs;
  // The errors must shrink to this part of what they are for the share to be tolerated.
  double shrinking_needed = 0;
};

// `bots` are in the order of their strengths, best first. The plain covariance is multiplied by
// `dispersion`.
Doubt doubt_about(const BestBots& claim, std::span<const std::size_t> bots, const Fit& fit,
                  const Information& information, double dispersion, std::size_t draws,
                  Random& random);

}  // namespace snakeladder
