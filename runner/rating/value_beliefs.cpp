#include "runner/rating/value_beliefs.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

#include "runner/rating/fit.hpp"
#include "runner/rating/normal.hpp"

namespace snakeladder {
namespace {

// These are deviations before any match: of the parabola's slope and bend at the ends of the range,
// and of a value's own distance from the parabola.
constexpr double parabola_doubt = 120 / elo_per_strength;
constexpr double own_doubt = 35 / elo_per_strength;

std::size_t place_of_largest(const std::vector<double>& numbers) {
  return static_cast<std::size_t>(std::ranges::max_element(numbers) - numbers.begin());
}

}  // namespace

ValueBeliefs::ValueBeliefs(std::size_t values, std::size_t start)
    : means_(values), doubts_(values, std::vector<double>(values)) {
  means_[start] = 1 / elo_per_strength;
  for (std::size_t value = 0; value < values; ++value) {
    const double from_middle = 2 * double(value) / double(values - 1) - 1;
    doubts_[value][value] = own_doubt;
    doubts_[value].push_back(parabola_doubt * from_middle);
    doubts_[value].push_back(parabola_doubt * from_middle * from_middle);
  }
}

std::size_t ValueBeliefs::best() const { return place_of_largest(means_); }

std::size_t ValueBeliefs::draw(Random& random) const {
  std::vector<double> strengths = means_;
  for (std::size_t source = 0; source < doubts_.front().size(); ++source) {
    const double luck = draw_normal(random);
    for (std::size_t value = 0; value < values(); ++value) {
      strengths[value] += luck * doubts_[value][source];
    }
  }
  return place_of_largest(strengths);
}

ValueBeliefs::Lead ValueBeliefs::lead(std::size_t first, std::size_t second) const {
  Lead lead{means_[first] - means_[second]};
  for (std::size_t source = 0; source < doubts_[first].size(); ++source) {
    lead.variance += std::pow(doubts_[first][source] - doubts_[second][source], 2);
  }
  return lead;
}

// This is Potter's form of the filter, which changes the covariance's square root directly.
void ValueBeliefs::learn(std::size_t first, std::size_t second, double surprise, double variance) {
  const double shrinking =
      1 / (variance + std::sqrt(variance * (variance - lead(first, second).variance)));
  std::vector<double> lead_doubts = doubts_[first];
  std::ranges::transform(lead_doubts, doubts_[second], lead_doubts.begin(), std::minus());
  for (std::size_t value = 0; value < values(); ++value) {
    std::vector<double>& doubts = doubts_[value];
    const double covariance =
        std::inner_product(doubts.begin(), doubts.end(), lead_doubts.begin(), 0.0);
    means_[value] += covariance * surprise / variance;
    for (std::size_t source = 0; source < doubts.size(); ++source) {
      doubts[source] -= shrinking * covariance * lead_doubts[source];
    }
  }
}

}  // namespace snakeladder
