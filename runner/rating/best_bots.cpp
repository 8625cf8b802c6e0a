#include "runner/rating/best_bots.hpp"

namespace snakeladder {

Doubt doubt_about(const BestBots& claim, std::span<const std::size_t> bots, const Fit& fit,
                  const Information& information, double dispersion, std::size_t draws,
                  Random& random) {
  if (bots.size() <= claim.count) {
    return {0, {}, 1};
  }
  Doubt doubt;
  std::vector<double> shrinkings;
  std::vector<Lanes> errors;
  for (std::size_t draw = 0; draw < draws; ++draw) {
    const std::size_t lane = draw % lane_count;
    if (lane == 0) {
      errors = information.draw_errors(random);
    }
    std::pair<std::size_t, std::size_t> pair;
    const auto breaks_claim = [&](double scale) {
      const auto drawn = [&](std::size_t bot) {
        return fit.strengths[bot] + scale * errors[bot][lane];
      };
      pair = {std::ranges::min(bots.first(claim.count), {}, drawn),
              std::ranges::max(bots.subspan(claim.count), {}, drawn)};
      return (drawn(pair.second) - drawn(pair.first)) * elo_per_strength > claim.within;
    };
    if (!breaks_claim(std::sqrt(dispersion))) {
      continue;
    }
    doubt.pairs.push_back(pair);
    double shrinking = 0.5;
    for (double step = 0.25; step > 0.01; step /= 2) {
      shrinking += breaks_claim(shrinking * std::sqrt(dispersion)) ? -step : step;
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
