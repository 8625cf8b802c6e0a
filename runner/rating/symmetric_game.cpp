// Under replicator dynamics, a bot's share grows as fast as the bot gains. Those dynamics may
// circle for ever, so they are not run here. Let there also be mutation, which pulls the shares
// towards a starting mixture. The population then rests where, for each bot,
//
//   payoff - mean payoff + rate of mutation * (starting share / share - 1) = 0.
//
// At a high rate that holds only near the start. From there a path of such points leads to the rate
// 0, where they are equilibria, whether stable or not. Newton's method follows that path. The rate
// may have to rise again on the way, so each step is measured along the path itself.
#include "runner/rating/symmetric_game.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "runner/base/parallel.hpp"
#include "runner/rating/normal.hpp"
#include "runner/rating/small_system.hpp"

namespace snakeladder {
namespace {

void scale_to_sum_of_one(std::vector<double>& shares) {
  const double sum = std::reduce(shares.begin(), shares.end());
  std::ranges::for_each(shares, [&](double& share) { share /= sum; });
}

// A number that is not finite makes the result infinite.
double largest_size_in(std::span<const double> numbers) {
  double largest = 0;
  for (const double number : numbers) {
    largest = std::isfinite(number) ? std::max(largest, std::abs(number)) : INFINITY;
  }
  return largest;
}

double cosine_between(std::span<const double> one, std::span<const double> other) {
  const auto product = [](std::span<const double> left, std::span<const double> right) {
    return std::inner_product(left.begin(), left.end(), right.begin(), 0.0);
  };
  return product(one, other) / std::sqrt(product(one, one) * product(other, other));
}

class MutationPath {
 public:
  MutationPath(const SymmetricGame& game, std::vector<double> start)
      : game_(game), start_(std::move(start)) {
    scale_to_sum_of_one(start_);
  }

  std::optional<std::vector<double>> equilibrium_at_end() const;

 private:
  // A point holds the logarithm of each share, then the mean payoff, and last the logarithm of the
  // rate. In those terms the path ends in a straight line.
  struct Waypoint {
    std::vector<double> point;
    std::vector<double> heading;
    // This is the same all along a path, so a step that changes it has jumped to another.
    bool orientation = true;
  };

  std::vector<double> shares_at(std::span<const double> point) const;
  NumberRows equations_at(std::span<const double> point) const;
  std::optional<Waypoint> step_from(const Waypoint& last, double length) const;
  std::optional<Waypoint> end() const;

  const SymmetricGame& game_;
  std::vector<double> start_;
};

std::vector<double> MutationPath::shares_at(std::span<const double> point) const {
  std::vector<double> shares(game_.bots);
  std::ranges::transform(point.first(game_.bots), shares.begin(),
                         [](double logarithm) { return std::exp(logarithm); });
  return shares;
}

// Gives the linear equations for a move from this point onto the path. There is one for each bot,
// and one for the sum of the shares.
NumberRows MutationPath::equations_at(std::span<const double> point) const {
  const std::size_t bots = game_.bots;
  const std::vector<double> shares = shares_at(point);
  const double rate = std::exp(point.back());
  NumberRows rows(bots + 1, std::vector<double>(point.size() + 1));
  for (const auto& [bot, powers, factor] : game_.terms) {
    const double payoff = factor * chance_of_seating(powers, shares);
    std::vector<double>& row = rows[bot];
    row.back() -= payoff;
    for (const auto& [opponent, copies] : powers) {
      row[opponent] += payoff * static_cast<double>(copies);
    }
  }
  rows[bots].back() = 1;
  for (std::size_t bot = 0; bot < bots; ++bot) {
    const double inflow = rate * start_[bot] / shares[bot];
    rows[bot][bot] -= inflow;
    rows[bot][bots] = -1;
    rows[bot][bots + 1] = inflow - rate;
    rows[bot].back() += point[bots] + rate - inflow;
    rows[bots][bot] = shares[bot];
    rows[bots].back() -= shares[bot];
  }
  return rows;
}

// Goes straight on, and then back to the path at a right angle. Gives nothing if the path is not
// near, or if the way back does not shrink quickly.
std::optional<MutationPath::Waypoint> MutationPath::step_from(const Waypoint& last,
                                                              double length) const {
  constexpr double near_enough = 1e-3;
  std::vector<double> point = last.point;
  std::ranges::transform(point, last.heading, point.begin(),
                         [&](double from, double by) { return from + length * by; });
  for (double longest_move = 0.6;;) {
    NumberRows rows = equations_at(point);
    rows.emplace_back(last.heading).push_back(0);
    const std::vector<double> move = solve_rows(rows);
    const double moved = largest_size_in(move);
    if (moved > longest_move) {
      return std::nullopt;
    }
    std::ranges::transform(point, move, point.begin(), std::plus());
    if (moved < near_enough) {
      std::ranges::for_each(rows, [](std::vector<double>& row) { row.back() = 0; });
      rows.back().back() = 1;
      SignedSolution heading = solve_rows_with_sign(rows);
      const double size = largest_size_in(heading.values);
      std::ranges::for_each(heading.values, [&](double& part) { part /= size; });
      return Waypoint{point, heading.values, heading.has_positive_determinant};
    }
    longest_move = moved / 2;
  }
}

std::optional<MutationPath::Waypoint> MutationPath::end() const {
  // These are the logarithms of the rates 20 and 1e-10.
  constexpr double first_rate = 3;
  constexpr double last_rate = -23;
  constexpr int most_steps = 1000;
  Waypoint first{{}, std::vector<double>(game_.bots + 2)};
  for (const double share : start_) {
    first.point.push_back(std::log(share));
  }
  const std::vector<double> payoffs = game_.payoffs_against(start_);
  first.point.push_back(std::inner_product(start_.begin(), start_.end(), payoffs.begin(), 0.0));
  first.point.push_back(first_rate);
  first.heading.back() = -1;
  std::optional<Waypoint> here = step_from(first, 0);
  double length = 1;
  for (int steps = 0; here && steps < most_steps && length > 1e-7; ++steps) {
    if (here->point.back() < last_rate) {
      return step_from(*here, 0);
    }
    std::optional<Waypoint> next = step_from(*here, length);
    if (next && next->orientation == here->orientation &&
        cosine_between(next->heading, here->heading) > 0.9) {
      here = std::move(next);
      length = std::min(1.5 * length, 2.0);
    } else {
      length /= 3;
    }
  }
  return std::nullopt;
}

std::optional<std::vector<double>> MutationPath::equilibrium_at_end() const {
  const std::optional<Waypoint> last = end();
  if (!last) {
    return std::nullopt;
  }
  // Shares this small are there only because of the last trace of mutation.
  std::vector<double> shares = shares_at(last->point);
  std::ranges::replace_if(
      shares, [](double share) { return share < 1e-6; }, 0);
  scale_to_sum_of_one(shares);
  const bool holds = std::ranges::max(game_.gains_against(shares)) < most_gain_in_equilibrium;
  return holds ? std::optional(shares) : std::nullopt;
}

// Where a game is symmetric in two bots, the path from a symmetric start may fork. A slightly
// different start has no such fork.
std::optional<std::vector<double>> equilibrium_from(const SymmetricGame& game,
                                                    std::vector<double> start) {
  Random luck(1);
  for (const double nudge : {0.0, 0.001, 0.01, 0.1}) {
    std::ranges::for_each(start, [&](double& share) { share *= 1 + nudge * draw_uniform(luck); });
    if (auto shares = MutationPath(game, start).equilibrium_at_end()) {
      return shares;
    }
  }
  return std::nullopt;
}

bool are_alike(std::span<const double> shares, std::span<const double> others) {
  return std::ranges::equal(shares, others,
                            [](double one, double other) { return std::abs(one - other) < 0.01; });
}

}  // namespace

std::vector<double> SymmetricGame::payoffs_against(std::span<const double> shares) const {
  std::vector<double> payoffs(bots);
  for (const auto& [bot, powers, factor] : terms) {
    payoffs[bot] += factor * chance_of_seating(powers, shares);
  }
  return payoffs;
}

std::vector<double> SymmetricGame::gains_against(std::span<const double> shares) const {
  std::vector<double> gains = payoffs_against(shares);
  const double mean = std::inner_product(shares.begin(), shares.end(), gains.begin(), 0.0);
  std::ranges::for_each(gains, [&](double& gain) { gain -= mean; });
  return gains;
}

std::optional<std::vector<double>> equilibrium_of(const SymmetricGame& game) {
  return equilibrium_from(game, std::vector<double>(game.bots, 1));
}

std::vector<std::vector<double>> other_equilibria_of(const SymmetricGame& game,
                                                     std::span<const double> known) {
  std::vector<std::optional<std::vector<double>>> reached(std::min(game.bots, most_other_starts));
  for_each_in_parallel(reached.size(), [&](std::size_t bot) {
    std::vector<double> start(game.bots, 1e-3 / static_cast<double>(game.bots));
    start[bot] = 1;
    reached[bot] = equilibrium_from(game, start);
  });
  std::vector<std::vector<double>> others;
  for (const auto& shares : reached) {
    const auto is_same = [&](std::span<const double> other) { return are_alike(*shares, other); };
    if (shares && !is_same(known) && std::ranges::none_of(others, is_same)) {
      others.push_back(*shares);
    }
  }
  return others;
}

}  // namespace snakeladder
