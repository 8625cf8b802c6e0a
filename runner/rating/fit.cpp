#include "runner/rating/fit.hpp"

#include <Eigen/Cholesky>
#include <Eigen/Core>
#include <utility>

#include "runner/rating/estimate.hpp"

namespace snakeladder {
namespace {

using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;

constexpr double least_estimated_deviation = 400;
constexpr std::int64_t groups_to_trust_alone = 100;

double penalty_of(double deviation) {
  return deviation > 0 ? std::pow(elo_per_strength / deviation, 2) : 0;
}

class Model {
 public:
  explicit Model(const PairTotals& totals) : size_(static_cast<Index>(totals.size())) {
    for (Index first = 0; first < size_; ++first) {
      for (Index second = first + 1; second < size_; ++second) {
        if (totals.weight(first, second) > 0) {
          pairs_.push_back(
              {first, second, totals.score(first, second), totals.score(second, first)});
        }
      }
    }
  }

  double objective(const VectorXd& strengths, double penalty) const {
    double sum = -penalty / 2 * strengths.squaredNorm();
    for (const auto& [first, second, won, lost] : pairs_) {
      const double gap = strengths[first] - strengths[second];
      sum -= (won + lost) * std::log1p(std::exp(-std::abs(gap))) +
             (gap < 0 ? won : lost) * std::abs(gap);
    }
    return sum;
  }

  // Factors the negative Hessian, and returns the gradient.
  VectorXd linearise(const VectorXd& strengths, double penalty) {
    VectorXd gradient = -penalty * strengths;
    // The results say nothing of the strengths' mean. This pins it, and changes no difference.
    MatrixXd hessian = MatrixXd::Constant(size_, size_, 1.0 / static_cast<double>(size_));
    hessian.diagonal().array() += penalty;
    for (const auto& [first, second, won, lost] : pairs_) {
      const double gap = strengths[first] - strengths[second];
      const double win = expected_score(gap);
      const double loss = expected_score(-gap);
      const double surprise = won * loss - lost * win;
      gradient[first] += surprise;
      gradient[second] -= surprise;
      const double information = (won + lost) * win * loss;
      hessian(first, first) += information;
      hessian(second, second) += information;
      hessian(second, first) -= information;
    }
    factors_.compute(hessian);
    return gradient;
  }

  // Newton's method, halving any step that would lose ground.
  void maximise(VectorXd& strengths, double penalty) {
    double reached = objective(strengths, penalty);
    for (int iteration = 0; iteration < 200; ++iteration) {
      const VectorXd gradient = linearise(strengths, penalty);
      VectorXd step = factors_.solve(gradient);
      if (!step.allFinite()) {
        return;
      }
      if (step.lpNorm<Eigen::Infinity>() < 1e-4) {
        strengths += step;
        return;
      }
      const double floor = reached - 1e-12 * std::abs(reached);
      for (int halvings = 0;
           (reached = objective(strengths + step, penalty)) < floor && halvings < 40; ++halvings) {
        step /= 2;
      }
      strengths += step;
    }
  }

  // As last factored.
  MatrixXd inverse() const { return factors_.solve(MatrixXd::Identity(size_, size_)); }

 private:
  struct Pair {
    Index first, second;
    double won, lost;
  };

  Index size_;
  std::vector<Pair> pairs_;
  Eigen::LLT<MatrixXd> factors_;
};

VectorXd to_vector(std::span<const double> values) {
  return Eigen::Map<const VectorXd>(values.data(), std::ssize(values));
}

// Sums u u' over the groups, u being a group's gradient, and counts each bot's groups.
class GroupScatter {
 public:
  explicit GroupScatter(std::span<const double> strengths)
      : sum(MatrixXd::Zero(std::ssize(strengths), std::ssize(strengths))),
        groups(strengths.size()),
        strengths_(strengths),
        gradient_(strengths.size()) {}

  void add(std::int64_t group, std::span<const Placing> placings) {
    if (group != std::exchange(group_, group)) {
      close_group();
    }
    for_each_pair(placings,
                  [&](std::size_t first, std::size_t second, double score, double weight) {
                    const double surprise =
                        weight * (score - expected_score(strengths_[first] - strengths_[second]));
                    slot(first) += surprise;
                    slot(second) -= surprise;
                  });
  }

  void close_group() {
    for (const std::size_t row : members_) {
      ++groups[row];
      for (const std::size_t column : members_) {
        sum(static_cast<Index>(row), static_cast<Index>(column)) += slot(row) * slot(column);
      }
    }
    for (const std::size_t member : members_) {
      gradient_[member].reset();
    }
    members_.clear();
  }

  MatrixXd sum;
  std::vector<std::int64_t> groups;

 private:
  double& slot(std::size_t entrant) {
    if (!gradient_[entrant]) {
      members_.push_back(entrant);
      return gradient_[entrant].emplace(0);
    }
    return *gradient_[entrant];
  }

  std::span<const double> strengths_;
  std::vector<std::optional<double>> gradient_;
  std::vector<std::size_t> members_;
  std::int64_t group_ = 0;
};

}  // namespace

Fit fit_strengths(const PairTotals& totals, Prior prior, std::span<const double> start) {
  const auto size = static_cast<Index>(totals.size());
  if (size == 0) {
    return {{}, prior.deviation};
  }
  VectorXd strengths = VectorXd::Zero(size);
  strengths.head(std::ssize(start)) = to_vector(start);
  Model model(totals);
  double deviation = prior.deviation;
  model.maximise(strengths, penalty_of(deviation));
  // Expectation maximisation: the spread of the ratings, with their own uncertainty.
  for (int iteration = 0; prior.estimated && size > 1 && iteration < 30; ++iteration) {
    const double unsure = model.inverse().trace() - 1 / (1 + penalty_of(deviation));
    const double spread = std::sqrt((strengths.squaredNorm() + unsure) / double(size - 1));
    const double next = std::max(least_estimated_deviation, elo_per_strength * spread);
    if (std::abs(next - deviation) < 0.005 * deviation) {
      break;
    }
    deviation = next;
    model.maximise(strengths, penalty_of(deviation));
  }
  return {{strengths.begin(), strengths.end()}, deviation};
}

std::vector<double> interval_errors(const PairTotals& totals, const Fit& fit, const Centre& centre,
                                    const MatchSource& matches) {
  if (totals.size() == 0) {
    return {};
  }
  const double penalty = penalty_of(fit.prior_deviation);
  GroupScatter scatter(fit.strengths);
  matches([&](std::int64_t group, auto placings) { scatter.add(group, placings); });
  scatter.close_group();
  scatter.sum.diagonal().array() += penalty;

  Model model(totals);
  model.linearise(to_vector(fit.strengths), penalty);
  // Column i becomes H^-1 (e_i - centre): how the centred strength of bot i follows the gradient.
  MatrixXd response = model.inverse();
  const VectorXd weights = to_vector(centre);
  const VectorXd of_centre = response * weights;
  response.colwise() -= of_centre;
  const MatrixXd scattered = scatter.sum * response;

  std::vector<double> errors;
  for (Index bot = 0; bot < response.cols(); ++bot) {
    const std::int64_t groups = std::max<std::int64_t>(scatter.groups[bot], 2);
    double variance =
        response.col(bot).dot(scattered.col(bot)) * double(groups) / double(groups - 1);
    if (groups < groups_to_trust_alone) {
      variance = std::max(variance, response(bot, bot) - weights.dot(response.col(bot)));
    }
    errors.push_back(elo_per_strength * student_95(groups - 1) *
                     std::sqrt(std::max(variance, 0.0)));
  }
  return errors;
}

}  // namespace snakeladder
