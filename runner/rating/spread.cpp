// The fitted strengths are the true ones plus noise, so their sum of squares is the true one plus
// the noise's total variance. docs/statistics.md describes the method.
#include "runner/rating/spread.hpp"

#include <numbers>

#include "runner/rating/information.hpp"
#include "runner/rating/tiers.hpp"

namespace snakeladder {
namespace {

// These describe the covariance C of the centred strengths.
struct StrengthNoise {
  double total = 0;    // the trace of C
  double squares = 0;  // the trace of C times C
  double along = 0;    // the variance in the direction of the fitted strengths
};

void centre_lanes(std::vector<Lanes>& vectors, std::span<const std::size_t> bots) {
  for (std::size_t lane = 0; lane < lane_count; ++lane) {
    double mean = 0;
    for (const std::size_t bot : bots) {
      mean += vectors[bot][lane] / double(bots.size());
    }
    for (const std::size_t bot : bots) {
      vectors[bot][lane] -= mean;
    }
  }
}

// Gives v' S v, where v is the first lane and S the groups' scatter.
double scatter_along(std::span<const Lanes> vectors, const GroupScatter& scatter) {
  double sum = 0;
  for (std::size_t bot = 0; bot < vectors.size(); ++bot) {
    sum += scatter.of(bot) * vectors[bot][0] * vectors[bot][0];
  }
  for (const auto& [first, second, value] : scatter.pairs()) {
    sum += 2 * value * vectors[first][0] * vectors[second][0];
  }
  return sum;
}

// One lane holds the strengths. Each bot has a random sign in one of the other lanes, so the traces
// are exact while each bot has a lane to itself, and unbiased beyond that.
StrengthNoise noise_of(const Information& information, const GroupScatter& scatter,
                       std::span<const double> strengths, std::span<const std::size_t> bots,
                       double dispersion) {
  Random random(1);
  std::vector<Lanes> probes(information.size());
  for (std::size_t at = 0; at < bots.size(); ++at) {
    probes[bots[at]][0] = strengths[bots[at]];
    probes[bots[at]][1 + at % (lane_count - 1)] = random_signs(random)[0];
  }
  centre_lanes(probes, bots);
  std::vector<Lanes> answers = information.solve(probes, 1e-6);
  const double along_by_scatter = scatter_along(answers, scatter);
  centre_lanes(answers, bots);
  StrengthNoise noise;
  double length = 0;
  for (const std::size_t bot : bots) {
    length += probes[bot][0] * probes[bot][0];
    noise.along += dispersion * probes[bot][0] * answers[bot][0];
    for (std::size_t lane = 1; lane < lane_count; ++lane) {
      noise.total += dispersion * probes[bot][lane] * answers[bot][lane];
      noise.squares += std::pow(dispersion * answers[bot][lane], 2);
    }
  }
  // Lopsided pairs decide this direction, and may be drawn less often than the average pair.
  noise.along = std::max(noise.along, along_by_scatter);
  noise.along = length > 1e-12 ? noise.along / length : noise.total / double(bots.size() - 1);
  return noise;
}

// Gives the true sum of squares at which the root of the one seen lies `distance` standard errors
// above its mean, or 0 if there is none. That root is close to normal, even if the truth is 0.
double true_squares_at(double seen, double distance, const StrengthNoise& noise) {
  const auto root_at = [&](double truth) {
    const double mean = truth + noise.total;
    const double variance = std::min(mean, (truth * noise.along + noise.squares / 2) / mean);
    return std::sqrt(mean - variance) + distance * std::sqrt(variance);
  };
  double low = 0;
  double high = 4 * (seen + distance * distance * (noise.total + noise.along));
  for (int step = 0; step < 60; ++step) {
    const double middle = (low + high) / 2;
    (root_at(middle) < std::sqrt(seen) ? low : high) = middle;
  }
  return low;
}

// Gives the sum of squares if each pair of bots lay as close together as their intervals allow.
// Such a sum is that of all pairs' squared gaps, divided by the number of bots.
double least_squares_shown(const Fit& fit, const Centre& centre, const Intervals& intervals,
                           std::span<const std::size_t> bots) {
  const auto room = [&](std::size_t bot, Bound open_that_way) {
    return centre.bound(bot) == open_that_way ? HUGE_VAL : intervals.error(bot) / elo_per_strength;
  };
  double sum = 0;
  for (const std::size_t higher : bots) {
    const double least = fit.strengths[higher] - room(higher, Bound::upper);
    for (const std::size_t lower : bots) {
      const double most = fit.strengths[lower] + room(lower, Bound::lower);
      sum += least > most ? std::pow(least - most, 2) : 0;
    }
  }
  return sum / double(bots.size());
}

}  // namespace

Spread spread_of(const PairTotals& totals, const Fit& fit, const GroupScatter& scatter,
                 const Centre& centre, const Intervals& intervals,
                 std::span<const std::size_t> bots, std::int64_t groups) {
  if (bots.size() < 2 || totals.pairs().empty()) {
    return {};
  }
  const Tiers& tiers = centre.tiers();
  const bool is_one_tier = std::ranges::all_of(
      bots, [&](std::size_t bot) { return tiers.of(bot) == tiers.of(bots.front()); });
  // Perfect scores and runs of draws have no scatter, yet they are no proof that there is no luck.
  // The second floor leaves room for three decisive groups of each bot.
  const double least =
      is_one_tier ? std::min(1.0, 1.5 * double(bots.size()) / double(groups)) : 1.0;
  const double dispersion = std::max(intervals.dispersion(), least);

  const Information information(totals, fit.strengths, fit.penalty());
  StrengthNoise noise = noise_of(information, scatter, fit.strengths, bots, dispersion);
  // The dispersion is itself an estimate. It is less sure where few groups are decisive.
  const double doubt = 2 / (double(groups) * std::min(1.0, dispersion));
  noise.squares += noise.total * noise.total * std::min(doubt, 0.5) / 2;

  double mean = 0;
  for (const std::size_t bot : bots) {
    mean += fit.strengths[bot] / double(bots.size());
  }
  double seen = 0;
  for (const std::size_t bot : bots) {
    seen += std::pow(fit.strengths[bot] - mean, 2);
  }
  const auto in_elo = [&](double squares) {
    return elo_per_strength * std::sqrt(std::max(0.0, squares) / double(bots.size() - 1));
  };
  const double distance = student_95(groups - 1);
  // Ratings that lie closer than luck alone would put them must not make the interval vanish.
  const double high =
      is_one_tier ? true_squares_at(std::max(seen, noise.total), -distance, noise) : HUGE_VAL;
  // After a perfect score the noise is vast, but only outwards. The bounds say how little is true.
  const double shown = is_one_tier ? 0 : least_squares_shown(fit, centre, intervals, bots);
  const double low = std::max(shown, true_squares_at(seen, distance, noise));
  const double factor = std::exp(normal_95 * std::sqrt(doubt));
  return {{in_elo(std::max(shown, seen - noise.total)), in_elo(low), in_elo(high)},
          {dispersion, dispersion / factor, dispersion * factor}};
}

Estimate Spread::matches_needed(double weight) const {
  const auto without_draws = [&](double elo) {
    const double lead = 2 * expected_score(std::numbers::sqrt2 * elo / elo_per_strength) - 1;
    return lead == 0 ? HUGE_VAL : std::pow(normal_95 / lead, 2) / weight;
  };
  return product_of(
      {without_draws(deviation.value), without_draws(deviation.high), without_draws(deviation.low)},
      dispersion);
}

Estimate product_of(const Estimate& one, const Estimate& other) {
  if (std::isinf(one.value)) {
    return {one.value * other.value, one.low * other.low, one.high * other.value};
  }
  const auto factor = [&](double end, double others_end) {
    return std::exp(std::hypot(std::log(end / one.value), std::log(others_end / other.value)));
  };
  const double value = one.value * other.value;
  return {value, value / factor(one.low, other.low), value * factor(one.high, other.high)};
}

}  // namespace snakeladder
