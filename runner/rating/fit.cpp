#include "runner/rating/fit.hpp"

#include <numeric>

#include "runner/rating/information.hpp"

namespace snakeladder {
namespace {

constexpr double least_estimated_deviation = 400;

double sum_of_squares(std::span<const double> values) {
  return std::inner_product(values.begin(), values.end(), values.begin(), 0.0);
}

double objective(const PairTotals& totals, std::span<const double> strengths, double penalty) {
  double sum = -penalty / 2 * sum_of_squares(strengths);
  for (const auto& [first, second, scores] : totals.pairs()) {
    const double gap = strengths[first] - strengths[second];
    sum -= scores.weight() * std::log1p(std::exp(-std::abs(gap))) +
           (gap < 0 ? scores.first : scores.second) * std::abs(gap);
  }
  return sum;
}

// This is Newton's method. It halves any step that would lose ground.
void maximise(const PairTotals& totals, Fit& fit) {
  // No pair's information changes by a factor of 2 over a step this short, so it cannot lose.
  constexpr double safe_step = 0.3;
  std::vector<double> next(fit.strengths.size());
  for (int iteration = 0; iteration < 200; ++iteration) {
    const Information information(totals, fit.strengths, fit.penalty());
    const std::vector<double> step = information.solve(information.gradient(), 1e-4);
    if (!std::isfinite(sum_of_squares(step))) {
      return;
    }
    const double longest = std::abs(std::ranges::max(step, {}, [](double x) { return x * x; }));
    const double reached =
        longest > safe_step ? objective(totals, fit.strengths, fit.penalty()) : 0;
    double share = 2;
    do {
      share /= 2;
      std::ranges::transform(fit.strengths, step, next.begin(),
                             [&](double strength, double by) { return strength + share * by; });
    } while (share * longest > safe_step && objective(totals, next, fit.penalty()) < reached);
    fit.strengths.swap(next);
    if (longest < 1e-6) {
      return;
    }
  }
}

}  // namespace

double estimated_deviation(double sum_of_squares, double sum_of_variances, std::size_t bots) {
  const double variance =
      (sum_of_squares + sum_of_variances) / double(std::max<std::size_t>(bots, 2) - 1);
  return std::max(least_estimated_deviation, elo_per_strength * std::sqrt(variance));
}

Fit fit_strengths(const PairTotals& totals, Prior prior, std::span<const double> start) {
  Fit fit{{start.begin(), start.end()}, prior.deviation};
  fit.strengths.resize(totals.size());
  if (totals.pairs().empty()) {
    return fit;
  }
  maximise(totals, fit);
  // This is expectation maximisation: the next prior has the ratings' spread plus their
  // uncertainty.
  for (int iteration = 0; prior.estimated && iteration < 30; ++iteration) {
    const Information information(totals, fit.strengths, fit.penalty());
    const double next = estimated_deviation(
        sum_of_squares(fit.strengths), information.total_variance(), information.played().size());
    if (std::abs(next - fit.prior_deviation) < 0.005 * fit.prior_deviation) {
      break;
    }
    fit.prior_deviation = next;
    maximise(totals, fit);
  }
  return fit;
}

}  // namespace snakeladder
