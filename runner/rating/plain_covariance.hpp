#pragma once

#include <Eigen/Core>

#include "runner/base/progress.hpp"
#include "runner/rating/centre.hpp"
#include "runner/rating/information.hpp"

namespace snakeladder {

// What the intervals need of H^-1, the plain covariance of the strengths.
//
// Inverting H takes time that grows with the cube of the bots. A league's earlier versions soon
// make that hours. So where few bots are wanted among many, H is solved for only those, and the
// little that is needed of the others is estimated from random draws.
struct PlainCovariance {
  // It advances the progress by one for each bot that has played.
  PlainCovariance(const Information& information, const Centre& centre,
                  const std::vector<bool>& wanted, Progress& progress);

  // These are the bots that have played, the exact ones first.
  std::vector<std::size_t> bots;
  std::vector<std::ptrdiff_t> positions;  // of each bot in that list, or -1
  // This has a row for each position, and a column for each exact bot. Column i is
  // H^-1 (e_i - centre): how the centred strength of that bot follows the results.
  Eigen::MatrixXd response;

  // These are variances. The first two are by position.
  std::vector<double> against_centre;
  std::vector<double> against_tier;  // against its tier's mean; only for a bot with a bound
  std::vector<double> of_links;      // of the gap of each of the information's links

 private:
  void invert(const Information& information, const Centre& centre, Progress& progress);
  void solve(const Information& information, const Centre& centre, Progress& progress);
  void estimate_from_draws(const Information& information, const Centre& centre);
  Eigen::VectorXd weights_in(const Centre& centre) const;
};

}  // namespace snakeladder
