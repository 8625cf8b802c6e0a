#include "runner/rating/best_bots.hpp"

namespace snakeladder {

Doubt doubt_about(const BestBots& claim, std::span<const std::size_t> bots, const Fit& fit,
                  const Information& information, double dispersion, std::size_t draws,
                  Random& random) {
  if (bots.size() <= claim.count) {
    return {0, {}, 1};
  }
  const double spread = std::sqrt(dispersion);
  Doubt doubt;
  std::vector<double> shrinkings;
  std::vector<Lanes> errors;
  for (std::size_t draw = 0; draw < draws; ++draw) {
    const std::size_t lane = draw % lane_count;
    if (lane == 0) {
      errors = information.draw_errors(random);
    }
    // `shrinking` scales the errors of this draw.
    const auto drawn = [&](std::size_t bot, double shrinking) {
      return fit.strengths[bot] + shrinking * spread * errors[bot][lane];
    };
    const auto closest_pair = [&](double shrinking) {
      const auto strength = [&](std::size_t bot) { return drawn(bot, shrinking); };
      return std::pair(std::ranges::min(bots.first(claim.count), {}, strength),
                       std::ranges::max(bots.subspan(claim.count), {}, strength));
    };
    const auto breaks_claim = [&](double shrinking) {
      const auto [insider, outsider] = closest_pair(shrinking);
      const double lead = drawn(outsider, shrinking) - drawn(insider, shrinking);
      return lead * elo_per_strength > claim.within;
    };
    if (!breaks_claim(1)) {
      continue;
    }
    doubt.pairs.push_back(closest_pair(1));
    // Bisection finds how far the errors must shrink for this draw to keep the claim.
    double shrinking = 0.5;
    for (double step = 0.25; step > 0.01; step /= 2) {
      shrinking += breaks_claim(shrinking) ? -step : step;
    }
    shrinkings.push_back(shrinking);
  }
  doubt.share = double(doubt.pairs.size()) / double(draws);
  std::ranges::sort(shrinkings);
  const auto tolerated = static_cast<std::size_t>(Doubt::tolerated * double(draws));
  doubt.shrinking_needed = tolerated < shrinkings.size() ? shrinkings[tolerated] : 1;
  return doubt;
}

}  // namespace snakeladder
