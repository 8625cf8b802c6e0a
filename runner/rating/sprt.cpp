#include "runner/rating/sprt.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "runner/rating/estimate.hpp"
#include "runner/rating/fit.hpp"

namespace snakeladder {
namespace {

// An outcome that has not occurred gets this count, so that every mean has a distribution.
constexpr double count_of_none = 0.001;

constexpr double score_of(std::size_t outcome) { return static_cast<double>(outcome) / 4; }

// Gives the greatest log likelihood of any distribution with this mean, less a constant. That
// distribution divides each outcome's share by 1 + tilt * (score - mean), for the right tilt.
double log_likelihood(const PairCounts& counts, double elo) {
  const double mean = expected_score(elo / elo_per_strength);
  const auto sum = [&](auto term) {
    double total = 0;
    for (std::size_t outcome = 0; outcome < counts.size(); ++outcome) {
      const double count = counts[outcome] > 0 ? double(counts[outcome]) : count_of_none;
      total += count * term(score_of(outcome) - mean);
    }
    return total;
  };
  // The slope falls from +infinity to -infinity between these tilts, and is 0 at the right one.
  double low = -1 / (1 - mean);
  double high = 1 / mean;
  double tilt = 0;
  for (int halving = 0; halving < 60; ++halving) {
    tilt = (low + high) / 2;
    const double slope = sum([&](double gap) { return gap / (1 + tilt * gap); });
    low = slope > 0 ? tilt : low;
    high = slope > 0 ? high : tilt;
  }
  return -sum([&](double gap) { return std::log1p(tilt * gap); });
}

}  // namespace

Hypotheses Hypotheses::with_bounds(double elo0, double elo1, double lower, double upper) {
  const double alpha = (1 - std::exp(lower)) / (std::exp(upper) - std::exp(lower));
  return {elo0, elo1, alpha, std::exp(lower) * (1 - alpha)};
}

double Hypotheses::lower_bound() const { return std::log(beta / (1 - alpha)); }

double Hypotheses::upper_bound() const { return std::log((1 - beta) / alpha); }

double log_likelihood_ratio(const PairCounts& counts, const Hypotheses& hypotheses) {
  return log_likelihood(counts, hypotheses.elo1) - log_likelihood(counts, hypotheses.elo0);
}

Verdict Hypotheses::verdict_at(double log_likelihood_ratio) const {
  if (log_likelihood_ratio >= upper_bound()) {
    return Verdict::h1;
  }
  return log_likelihood_ratio <= lower_bound() ? Verdict::h0 : Verdict::undecided;
}

Verdict verdict_on(const PairCounts& counts, const Hypotheses& hypotheses) {
  return hypotheses.verdict_at(log_likelihood_ratio(counts, hypotheses));
}

std::string describe(const Advantage& advantage) {
  switch (advantage.bound) {
    case Bound::lower: return fmt::format(">{:.1f}", advantage.elo - advantage.error);
    case Bound::upper: return fmt::format("<{:.1f}", advantage.elo + advantage.error);
    case Bound::none: break;
  }
  return fmt::format("{:.1f} +- {:.1f}", advantage.elo, advantage.error);
}

Advantage advantage_of(const PairCounts& counts) {
  const auto groups = double(std::accumulate(counts.begin(), counts.end(), std::int64_t{0}));
  if (groups == 0) {
    return {};
  }
  double mean = 0;
  double mean_square = 0;
  for (std::size_t outcome = 0; outcome < counts.size(); ++outcome) {
    const double share = double(counts[outcome]) / groups;
    mean += share * score_of(outcome);
    mean_square += share * score_of(outcome) * score_of(outcome);
  }
  const double margin = 0.25 / groups;
  // Groups that all ended alike are as unsure as if one had been half a match different.
  const double deviation =
      std::max(std::sqrt(std::max(mean_square - mean * mean, 0.0) / groups), margin);
  const auto elo = [&](double score) {
    score = std::clamp(score, margin, 1 - margin);
    return elo_per_strength * std::log(score / (1 - score));
  };
  double error = (elo(mean + normal_95 * deviation) - elo(mean - normal_95 * deviation)) / 2;
  if (std::min(mean, 1 - mean) < normal_95 * deviation + margin) {
    // Near a sweep only the side towards even is bounded, and Wilson's interval says how far.
    const Estimate score = share_estimate(mean, 0, static_cast<std::int64_t>(groups));
    const double inner = mean > 0.5 ? score.low : score.high;
    error = std::abs(elo(mean) - elo_per_strength * std::log(inner / (1 - inner)));
  }
  return {elo(mean), error, std::erfc((0.5 - mean) / deviation / std::numbers::sqrt2) / 2,
          bound_after(mean > 0, mean < 1)};
}

}  // namespace snakeladder
