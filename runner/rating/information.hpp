#pragma once

#include <array>

#include "engine/random.hpp"
#include "runner/rating/pair_totals.hpp"

namespace snakeladder {

// Systems are solved this many at a time, which shares each walk over the pairs among them.
constexpr std::size_t lane_count = 16;
// One bot's value in each of those systems.
using Lanes = std::array<double, lane_count>;

// What the results say about the strengths: H, the negative Hessian of the penalised likelihood.
// Its inverse is their plain covariance. H has an entry only for pairs that have met, so systems
// in it are solved by conjugate gradients, in time that grows with the pairs and not with the cube
// of the bots.
//
// The results say nothing of the strengths' mean. So H has `pin()` added to every entry between
// bots that have played, which changes no difference between them.
class Information {
 public:
  struct Link {
    std::uint32_t first;
    std::uint32_t second;
    double information;
  };

  // `penalty` is the prior's information about each strength.
  Information(const PairTotals& totals, std::span<const double> strengths, double penalty);

  std::size_t size() const { return diagonal_.size(); }
  std::span<const Link> links() const { return links_; }
  // Gives H's diagonal without the pin: what is known of a bot if all others are known exactly.
  double of(std::size_t bot) const { return diagonal_[bot]; }
  // Gives the bots that have played, in rising order.
  std::span<const std::size_t> played() const { return played_; }
  double pin() const { return played_.empty() ? 0 : 1 / static_cast<double>(played_.size()); }
  // This is the gradient of the penalised likelihood.
  const std::vector<double>& gradient() const { return gradient_; }

  // Gives H^-1 times the vector. It stops when the residual has shrunk to `tolerance` of its first
  // size.
  std::vector<double> solve(std::vector<double> vector, double tolerance) const;
  std::vector<Lanes> solve(std::vector<Lanes> vectors, double tolerance) const;

  // Draws random errors of the strengths, with the covariance H^-1 in all their differences.
  std::vector<Lanes> draw_errors(Random& random) const;
  // Sums the variances of the bots that have played, around their mean. The sum is exact for a few
  // hundred bots, and estimated to a few parts in a thousand for more.
  double total_variance() const;

 private:
  template <std::size_t Count>
  void solve_in_place(std::vector<std::array<double, Count>>& vectors, double tolerance) const;

  double penalty_;
  std::vector<Link> links_;
  std::vector<double> diagonal_;
  std::vector<double> gradient_;
  std::vector<std::size_t> played_;
};

// Each lane is 1 or -1.
Lanes random_signs(Random& random);

}  // namespace snakeladder
