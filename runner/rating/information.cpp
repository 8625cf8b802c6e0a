#include "runner/rating/information.hpp"

#include <cmath>
#include <numbers>

#include "runner/rating/fit.hpp"
#include "runner/rating/normal.hpp"

namespace snakeladder {
namespace {

constexpr std::size_t most_for_exact_variance = 256;
// The more bots there are, the more their probes' luck evens out.
constexpr std::size_t batches_to_estimate_variance(std::size_t bots) { return bots > 5000 ? 1 : 4; }

// Gives `lane_count` normal numbers from a fixed pool. They serve as well as fresh ones, and are
// far cheaper.
const double* random_normals(Random& random) {
  constexpr std::uint32_t stretches = 1U << 13U;
  static const std::vector<double> pool = [] {
    Random source(0);
    std::vector<double> normals(stretches + lane_count);
    double squares = 0;
    for (double& normal : normals) {
      normal = draw_normal(source);
      squares += normal * normal;
    }
    for (double& normal : normals) {
      normal /= std::sqrt(squares / static_cast<double>(normals.size()));
    }
    return normals;
  }();
  return &pool[random.below(stretches)];
}

}  // namespace

Lanes random_signs(Random& random) {
  const std::uint64_t bits = random.next();
  Lanes signs{};
  for (std::size_t lane = 0; lane < lane_count; ++lane) {
    signs[lane] = (bits >> lane & 1U) != 0 ? 1 : -1;
  }
  return signs;
}

Information::Information(const PairTotals& totals, std::span<const double> strengths,
                         double penalty)
    : penalty_(penalty), diagonal_(totals.size(), penalty), gradient_(totals.size()) {
  std::vector<double> odds(size());
  std::vector<bool> has_played(size());
  for (std::size_t bot = 0; bot < size(); ++bot) {
    odds[bot] = odds_of(strengths[bot]);
    gradient_[bot] = -penalty * strengths[bot];
  }
  links_.reserve(totals.pairs().size());
  for (const auto& [first, second, scores] : totals.pairs()) {
    const double share = 1 / (odds[first] + odds[second]);
    const double win = odds[first] * share;
    const double loss = odds[second] * share;
    const double surprise = scores.first * loss - scores.second * win;
    gradient_[first] += surprise;
    gradient_[second] -= surprise;
    const double information = scores.weight() * win * loss;
    links_.push_back({first, second, information});
    diagonal_[first] += information;
    diagonal_[second] += information;
    has_played[first] = has_played[second] = true;
  }
  for (std::size_t bot = 0; bot < size(); ++bot) {
    if (has_played[bot]) {
      played_.push_back(bot);
    } else if (penalty == 0) {
      diagonal_[bot] = 1;
    }
  }
}

// This is the method of conjugate gradients, scaled by the diagonal. Each lane is a system of its
// own.
template <std::size_t Count>
void Information::solve_in_place(std::vector<std::array<double, Count>>& vectors,
                                 double tolerance) const {
  using Values = std::array<double, Count>;
  const auto each_lane = [](auto work) {
    for (std::size_t lane = 0; lane < Count; ++lane) {
      work(lane);
    }
  };
  const std::size_t count = played_.size();
  std::vector<Values> residual = vectors;
  std::vector<Values> direction(size());
  std::vector<Values> product(size());
  // A bot that has not played has no link, so one division solves it. The others start at 0.
  for (std::size_t bot = 0; bot < size(); ++bot) {
    each_lane([&](std::size_t lane) { vectors[bot][lane] /= diagonal_[bot]; });
  }
  for (const std::size_t bot : played_) {
    vectors[bot] = {};
  }

  Values goal{};
  Values last_norm{};
  for (std::size_t iteration = 0; iteration < 4 * count + 20; ++iteration) {
    Values norm{};
    for (const std::size_t bot : played_) {
      const double scale = 1 / (diagonal_[bot] + pin());
      const Values left = residual[bot];
      each_lane([&](std::size_t lane) { norm[lane] += left[lane] * left[lane] * scale; });
    }
    bool solved = true;
    Values kept{};
    each_lane([&](std::size_t lane) {
      goal[lane] = iteration == 0 ? norm[lane] * tolerance * tolerance : goal[lane];
      solved = solved && norm[lane] <= goal[lane];
      kept[lane] = last_norm[lane] > 0 ? norm[lane] / last_norm[lane] : 0;
    });
    if (solved) {
      return;
    }
    last_norm = norm;

    Values sum{};
    for (const std::size_t bot : played_) {
      const double scale = 1 / (diagonal_[bot] + pin());
      each_lane([&](std::size_t lane) {
        direction[bot][lane] = residual[bot][lane] * scale + kept[lane] * direction[bot][lane];
        sum[lane] += direction[bot][lane] * pin();
      });
    }
    for (const std::size_t bot : played_) {
      each_lane([&](std::size_t lane) {
        product[bot][lane] = penalty_ * direction[bot][lane] + sum[lane];
      });
    }
    for (const Link link : links_) {
      Values flow;
      each_lane([&](std::size_t lane) {
        flow[lane] =
            link.information * (direction[link.first][lane] - direction[link.second][lane]);
      });
      each_lane([&](std::size_t lane) { product[link.first][lane] += flow[lane]; });
      each_lane([&](std::size_t lane) { product[link.second][lane] -= flow[lane]; });
    }

    Values step{};
    for (const std::size_t bot : played_) {
      each_lane([&](std::size_t lane) { step[lane] += direction[bot][lane] * product[bot][lane]; });
    }
    each_lane([&](std::size_t lane) { step[lane] = step[lane] > 0 ? norm[lane] / step[lane] : 0; });
    for (const std::size_t bot : played_) {
      each_lane([&](std::size_t lane) { vectors[bot][lane] += step[lane] * direction[bot][lane]; });
      each_lane([&](std::size_t lane) { residual[bot][lane] -= step[lane] * product[bot][lane]; });
    }
  }
}

std::vector<double> Information::solve(std::vector<double> vector, double tolerance) const {
  std::vector<std::array<double, 1>> lane(size());
  std::ranges::transform(vector, lane.begin(), [](double value) { return std::array{value}; });
  solve_in_place(lane, tolerance);
  std::ranges::transform(lane, vector.begin(), [](const auto& value) { return value[0]; });
  return vector;
}

std::vector<Lanes> Information::solve(std::vector<Lanes> vectors, double tolerance) const {
  solve_in_place(vectors, tolerance);
  return vectors;
}

// The errors are H^-1 times a vector whose covariance is H. That vector sums the luck of each pair
// and the prior's luck for each bot.
std::vector<Lanes> Information::draw_errors(Random& random) const {
  std::vector<Lanes> luck(size());
  const auto scaled_normals = [&](double variance) {
    const double* normals = random_normals(random);
    const double deviation = std::sqrt(variance) * ((random.next() & 1U) != 0 ? 1 : -1);
    Lanes values;
    std::transform(normals, normals + lane_count, values.begin(),
                   [&](double normal) { return deviation * normal; });
    return values;
  };
  std::ranges::generate(luck, [&] { return scaled_normals(penalty_); });
  for (const auto& [first, second, information] : links_) {
    const Lanes values = scaled_normals(information);
    std::ranges::transform(luck[first], values, luck[first].begin(), std::plus());
    std::ranges::transform(luck[second], values, luck[second].begin(), std::minus());
  }
  return solve(std::move(luck), 1e-2);
}

// This is the trace of H^-1, less the mean's part. A small field probes H^-1 with each unit vector,
// and a large one with random signs (Hutchinson's estimator).
double Information::total_variance() const {
  const bool exact = played_.size() <= most_for_exact_variance;
  const std::size_t batches = exact ? (played_.size() + lane_count - 1) / lane_count
                                    : batches_to_estimate_variance(played_.size());
  Random random(0);
  double trace = 0;
  for (std::size_t batch = 0; batch < batches; ++batch) {
    std::vector<Lanes> probes(size());
    for (std::size_t at = 0; at < played_.size(); ++at) {
      if (!exact) {
        probes[played_[at]] = random_signs(random);
      } else if (at / lane_count == batch) {
        probes[played_[at]][at % lane_count] = 1;
      }
    }
    const std::vector<Lanes> answers = solve(probes, exact ? 1e-6 : 1e-3);
    for (const std::size_t bot : played_) {
      for (std::size_t lane = 0; lane < lane_count; ++lane) {
        trace += probes[bot][lane] * answers[bot][lane];
      }
    }
  }
  return std::max(0.0, trace / (exact ? 1 : double(batches * lane_count)) - 1 / (1 + penalty_));
}

}  // namespace snakeladder
