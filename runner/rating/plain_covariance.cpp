#include "runner/rating/plain_covariance.hpp"

#include "runner/rating/panels.hpp"

namespace snakeladder {
namespace {

using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;

// Up to these sizes, a whole inverse is as quick as solving for the wanted bots.
constexpr std::size_t few_bots = 500;
constexpr std::size_t few_for_each_wanted_bot = 3;
constexpr std::size_t most_to_invert = 5000;

// So many draws give a variance to within about 18%, and an error to within 9%.
constexpr std::size_t batches_of_draws = 4;
constexpr double draws = batches_of_draws * lane_count;

// Visits the members of each tier that has a bound.
template <typename Visit>
void for_each_tier_with_bound(const Centre& centre, Visit visit) {
  for (std::size_t tier = 0; tier < centre.tiers().count(); ++tier) {
    const std::span<const std::size_t> members = centre.tiers().members(tier);
    if (centre.bound(members[0]) != Bound::none) {
      visit(members);
    }
  }
}

// Adds one batch's part of the variance of each link's gap. Most of that variance would remain if
// all other bots were known exactly, and that much needs no draws. Only the rest is estimated: how
// far the two bots' other opponents pull the gap.
void add_variances_of_links(const Information& information, std::span<const Lanes> errors,
                            std::span<double> variances) {
  std::vector<Lanes> pulls(information.size());
  for (const auto& [first, second, amount] : information.links()) {
    for (std::size_t lane = 0; lane < lane_count; ++lane) {
      pulls[first][lane] += amount * errors[second][lane];
      pulls[second][lane] += amount * errors[first][lane];
    }
  }
  for (std::size_t at = 0; at < variances.size(); ++at) {
    const auto& [first, second, amount] = information.links()[at];
    const double rest_of_first = information.of(first) - amount;
    const double rest_of_second = information.of(second) - amount;
    const double determinant = information.of(first) * information.of(second) - amount * amount;
    for (std::size_t lane = 0; lane < lane_count; ++lane) {
      const double on_first = pulls[first][lane] - amount * errors[second][lane];
      const double on_second = pulls[second][lane] - amount * errors[first][lane];
      const double pulled = (rest_of_second * on_first - rest_of_first * on_second) / determinant;
      variances[at] += ((rest_of_first + rest_of_second) / determinant + pulled * pulled) / draws;
    }
  }
}

}  // namespace

PlainCovariance::PlainCovariance(const Information& information, const Centre& centre,
                                 const std::vector<bool>& wanted, Progress& progress)
    : bots(information.played().begin(), information.played().end()),
      positions(information.size(), -1),
      against_centre(bots.size()),
      against_tier(bots.size()) {
  const auto is_wanted = [&](std::size_t bot) { return wanted.empty() || wanted[bot]; };
  const auto wanted_count = std::size_t(std::ranges::count_if(bots, is_wanted));
  const bool inverts =
      wanted_count == bots.size() ||
      bots.size() <= std::clamp(few_for_each_wanted_bot * wanted_count, few_bots, most_to_invert);
  if (!inverts) {
    std::stable_partition(bots.begin(), bots.end(), is_wanted);
  }
  for (Index at = 0; at < std::ssize(bots); ++at) {
    positions[bots[at]] = at;
  }
  response.resize(std::ssize(bots), inverts ? std::ssize(bots) : Index(wanted_count));
  if (inverts) {
    invert(information, centre, progress);
  } else {
    solve(information, centre, progress);
    estimate_from_draws(information, centre);
  }
  const VectorXd weights = weights_in(centre);
  for (Index at = 0; at < response.cols(); ++at) {
    against_centre[at] = response(at, at) - weights.dot(response.col(at));
  }
}

VectorXd PlainCovariance::weights_in(const Centre& centre) const {
  VectorXd weights = VectorXd::Zero(std::ssize(bots));
  for (const std::size_t bot : centre.members()) {
    if (positions[bot] >= 0) {
      weights[positions[bot]] = 1 / double(centre.members().size());
    }
  }
  return weights;
}

// `response` is first the lower triangle of H, then its inverse, and then what its name says.
void PlainCovariance::invert(const Information& information, const Centre& centre,
                             Progress& progress) {
  response.setConstant(information.pin());
  for (const std::size_t bot : bots) {
    response(positions[bot], positions[bot]) += information.of(bot);
  }
  for (const auto& [first, second, amount] : information.links()) {
    response(positions[second], positions[first]) -= amount;
  }
  panels::invert(response, progress);
  const auto inverse = [&](std::size_t one, std::size_t other) {
    return response(positions[one], positions[other]);
  };

  for (const auto& [first, second, amount] : information.links()) {
    of_links.push_back(inverse(first, first) + inverse(second, second) -
                       2 * inverse(first, second));
  }
  for_each_tier_with_bound(centre, [&](std::span<const std::size_t> members) {
    std::vector<double> with_mean(members.size());
    double of_mean = 0;
    for (std::size_t at = 0; at < members.size(); ++at) {
      for (const std::size_t other : members) {
        with_mean[at] += inverse(other, members[at]) / double(members.size());
      }
      of_mean += with_mean[at] / double(members.size());
    }
    for (std::size_t at = 0; at < members.size(); ++at) {
      against_tier[positions[members[at]]] =
          inverse(members[at], members[at]) - 2 * with_mean[at] + of_mean;
    }
  });
  const VectorXd of_centre = response * weights_in(centre);
  response.colwise() -= of_centre;
}

void PlainCovariance::solve(const Information& information, const Centre& centre,
                            Progress& progress) {
  const VectorXd weights = weights_in(centre);
  const auto columns = std::size_t(response.cols());
  const std::size_t batches = (columns + lane_count - 1) / lane_count;
  for_each_in_parallel(batches, [&](std::size_t batch) {
    const std::size_t first = batch * lane_count;
    const std::size_t count = std::min(lane_count, columns - first);
    std::vector<Lanes> vectors(information.size());
    for (const std::size_t bot : bots) {
      std::fill_n(vectors[bot].begin(), count, -weights[positions[bot]]);
    }
    for (std::size_t lane = 0; lane < count; ++lane) {
      vectors[bots[first + lane]][lane] += 1;
    }
    vectors = information.solve(std::move(vectors), 1e-3);
    for (std::size_t lane = 0; lane < count; ++lane) {
      for (const std::size_t bot : bots) {
        response(positions[bot], Index(first + lane)) = vectors[bot][lane];
      }
    }
    progress.advance(std::int64_t(bots.size() / batches));
  });
}

void PlainCovariance::estimate_from_draws(const Information& information, const Centre& centre) {
  std::array<std::vector<Lanes>, batches_of_draws> batches;
  for_each_in_parallel(batches.size(), [&](std::size_t batch) {
    Random random(batch);
    batches[batch] = information.draw_errors(random);
  });
  const auto part_of_variance = [](const Lanes& one, const Lanes& other) {
    double sum = 0;
    for (std::size_t lane = 0; lane < lane_count; ++lane) {
      sum += (one[lane] - other[lane]) * (one[lane] - other[lane]) / draws;
    }
    return sum;
  };
  of_links.resize(information.links().size());
  for (const std::vector<Lanes>& errors : batches) {
    const auto add_variances = [&](std::span<const std::size_t> of_bots,
                                   std::span<const std::size_t> in_mean,
                                   std::vector<double>& sums) {
      Lanes mean{};
      for (const std::size_t bot : in_mean) {
        for (std::size_t lane = 0; lane < lane_count; ++lane) {
          mean[lane] += errors[bot][lane] / double(in_mean.size());
        }
      }
      for (const std::size_t bot : of_bots) {
        sums[positions[bot]] += part_of_variance(errors[bot], mean);
      }
    };
    add_variances(bots, centre.members(), against_centre);
    for_each_tier_with_bound(centre, [&](std::span<const std::size_t> members) {
      add_variances(members, members, against_tier);
    });
    add_variances_of_links(information, errors, of_links);
  }
}

}  // namespace snakeladder
