// The covariance of docs/ratings.md is R' S R. S is the groups' scatter, and column i of R is
// H^-1 (e_i - centre): how the centred strength of bot i follows the results. Only R is ever a
// whole matrix. All else is worked out a panel of columns at a time, on every core.
#include "runner/rating/intervals.hpp"

#include <Eigen/Cholesky>
#include <Eigen/Core>

#include "runner/base/parallel.hpp"
#include "runner/base/progress.hpp"
#include "runner/rating/estimate.hpp"
#include "runner/rating/information.hpp"
#include "runner/rating/matrix_product.hpp"

namespace snakeladder {
namespace {

using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;
using Positions = std::span<const std::ptrdiff_t>;

constexpr std::int64_t groups_to_trust_alone = 100;
constexpr Index panel_width = 128;

using Factor = Eigen::Ref<const MatrixXd>;

void add_product(Eigen::Ref<MatrixXd> sum, const Factor& left, const Factor& right) {
#if defined(__x86_64__)
  if (__builtin_cpu_supports("avx2") != 0 && __builtin_cpu_supports("fma") != 0) {
    add_product_with_avx2({sum.data(), sum.rows(), sum.cols(), sum.outerStride()},
                          {left.data(), left.rows(), left.cols(), left.outerStride()},
                          {right.data(), right.rows(), right.cols(), right.outerStride()});
    return;
  }
#endif
  sum.noalias() += left * right;
}

MatrixXd product(const Factor& left, const Factor& right) {
  MatrixXd sum = MatrixXd::Zero(left.rows(), right.cols());
  add_product(sum, left, right);
  return sum;
}

// Calls work(first column, width).
void for_each_panel(Index columns, const std::function<void(Index, Index)>& work) {
  for_each_in_parallel((columns + panel_width - 1) / panel_width, [&](std::size_t panel) {
    const Index first = static_cast<Index>(panel) * panel_width;
    work(first, std::min(panel_width, columns - first));
  });
}

// Gauss-Jordan elimination by panels, on the lower triangle of a positive definite matrix. Unlike
// Eigen's own inverse it needs no second matrix, half the arithmetic, and splits among cores.
void invert(MatrixXd& matrix, Progress& progress) {
  const Index size = matrix.rows();
  for (Index pivot = 0; pivot < size; pivot += panel_width) {
    const Index width = std::min(panel_width, size - pivot);
    MatrixXd panel = matrix.middleCols(pivot, width);
    panel.topRows(pivot) = matrix.block(pivot, 0, width, pivot).transpose();
    const MatrixXd corner = Eigen::LLT<MatrixXd>(panel.middleRows(pivot, width))
                                .solve(MatrixXd::Identity(width, width));
    const MatrixXd scaled = product(panel, corner);
    const MatrixXd negated_rows = -panel.transpose();
    for_each_panel(size, [&](Index first, Index count) {
      add_product(matrix.block(first, first, size - first, count), scaled.bottomRows(size - first),
                  negated_rows.middleCols(first, count));
    });
    matrix.block(pivot, pivot, size - pivot, width) = scaled.bottomRows(size - pivot);
    matrix.block(pivot, 0, width, pivot) = scaled.topRows(pivot).transpose();
    matrix.block(pivot, pivot, width, width) = -corner;
    progress.advance(width);
  }
  // The elimination leaves the inverse negated.
  for_each_panel(size, [&](Index first, Index count) {
    matrix.block(first, first, size - first, count) *= -1;
    const Index after = first + count;
    matrix.block(first, after, count, size - after) =
        matrix.block(after, first, size - after, count).transpose();
    for (Index column = first; column < after; ++column) {
      for (Index row = first; row < column; ++row) {
        matrix(row, column) = matrix(column, row);
      }
    }
  });
}

MatrixXd lower_triangle_of(const Information& information, Positions positions) {
  const Index size = std::ssize(information.played());
  MatrixXd matrix = MatrixXd::Constant(size, size, information.pin());
  for (const std::size_t bot : information.played()) {
    matrix(positions[bot], positions[bot]) += information.of(bot);
  }
  for (const auto& [first, second, amount] : information.links()) {
    matrix(positions[second], positions[first]) -= amount;
  }
  return matrix;
}

// S, with the prior's part: as a list of pairs, or whole where that is quicker.
class ScatterMatrix {
 public:
  ScatterMatrix(const GroupScatter& scatter, double penalty, std::span<const std::size_t> played,
                Positions positions)
      : scatter_(scatter), positions_(positions), diagonal_(played.size()) {
    for (const std::size_t bot : played) {
      diagonal_[positions[bot]] = scatter.of(bot) + penalty;
    }
    if (scatter.pairs().size() > played.size() * played.size() / 16) {
      whole_ = diagonal_.asDiagonal();
      for (const auto& [first, second, sum] : scatter.pairs()) {
        whole_(positions[first], positions[second]) = sum;
        whole_(positions[second], positions[first]) = sum;
      }
    }
  }

  MatrixXd times(const Factor& panel) const {
    if (whole_.size() > 0) {
      return product(whole_, panel);
    }
    const MatrixXd rows = panel.transpose();
    MatrixXd sums = rows * diagonal_.asDiagonal();
    for (const auto& [first, second, sum] : scatter_.pairs()) {
      sums.col(positions_[first]) += sum * rows.col(positions_[second]);
      sums.col(positions_[second]) += sum * rows.col(positions_[first]);
    }
    return sums.transpose();
  }

 private:
  const GroupScatter& scatter_;
  Positions positions_;
  VectorXd diagonal_;
  MatrixXd whole_;
};

// What a figure's few groups do to its error.
class SampleSize {
 public:
  explicit SampleSize(std::int64_t groups)
      : groups_(std::max<std::int64_t>(groups, 2)), student_(student_95(groups_ - 1)) {}

  std::int64_t groups() const { return groups_; }

  double error(double by_scatter, double plain) const {
    const double corrected = by_scatter * double(groups_) / double(groups_ - 1);
    const double least = groups_ < groups_to_trust_alone ? plain : 0;
    return elo_per_strength * student_ * std::sqrt(std::max({corrected, least, 0.0}));
  }

 private:
  std::int64_t groups_;
  double student_;
};

}  // namespace

Intervals::Intervals(const PairTotals& totals, const Fit& fit, const GroupScatter& scatter,
                     const Centre& centre, Scope scope)
    : errors_(totals.size()), positions_(totals.size(), -1) {
  const Information information(totals, fit.strengths, fit.penalty());
  const std::span<const std::size_t> played = information.played();
  const Index size = std::ssize(played);
  const bool with_gaps = scope == Scope::ratings_and_gaps;
  Progress progress("working out the intervals", 2 * size);
  VectorXd weights(size);
  std::vector<SampleSize> samples;
  double all_scatter = 0;
  double all_information = 0;
  for (Index at = 0; at < size; ++at) {
    const std::size_t bot = played[at];
    positions_[bot] = at;
    weights[at] = centre[bot];
    samples.emplace_back(scatter.groups(bot));
    const auto groups = static_cast<double>(samples.back().groups());
    all_scatter += scatter.of(bot) * groups / (groups - 1) + fit.penalty();
    all_information += information.of(bot);
  }
  dispersion_ = size > 0 ? all_scatter / all_information : 1;

  MatrixXd response = lower_triangle_of(information, positions_);
  invert(response, progress);
  const VectorXd of_centre = response * weights;
  const VectorXd plain = response.diagonal();
  response.colwise() -= of_centre;

  const ScatterMatrix scatter_matrix(scatter, fit.penalty(), played, positions_);
  VectorXd variances(size);
  gap_errors_.resize(with_gaps ? size : 0);
  for_each_panel(size, [&](Index first, Index count) {
    const MatrixXd scattered = scatter_matrix.times(response.middleCols(first, count));
    const MatrixXd covariances =
        with_gaps
            ? MatrixXd(product(MatrixXd(scattered.transpose()), response.rightCols(size - first))
                           .transpose())
            : MatrixXd();
    for (Index at = first; at < first + count; ++at) {
      variances[at] = response.col(at).dot(scattered.col(at - first));
      errors_[played[at]] =
          samples[at].error(variances[at], response(at, at) - weights.dot(response.col(at)));
      if (with_gaps) {
        const auto later = covariances.col(at - first).tail(size - at - 1);
        gap_errors_[at].assign(later.data(), later.data() + later.size());
      }
    }
    progress.advance(count);
  });

  // The covariances become errors in place.
  for_each_panel(std::ssize(gap_errors_), [&](Index first, Index count) {
    for (Index one = first; one < first + count; ++one) {
      for (Index other = one + 1; other < size; ++other) {
        double& entry = gap_errors_[one][other - one - 1];
        const double inverse = response(other, one) + of_centre[other];
        entry = samples[samples[one].groups() < samples[other].groups() ? one : other].error(
            variances[one] + variances[other] - 2 * entry, plain[one] + plain[other] - 2 * inverse);
      }
    }
  });

  // A bot that only ever played alone is known by the prior.
  for (std::size_t bot = 0; bot < totals.size(); ++bot) {
    errors_[bot] = positions_[bot] < 0 ? normal_95 * fit.prior_deviation : errors_[bot];
  }
}

double Intervals::gap_error(std::size_t one, std::size_t other) const {
  const auto [first, second] = std::minmax(positions_[one], positions_[other]);
  return first < 0 ? std::hypot(errors_[one], errors_[other])
                   : gap_errors_[first][second - first - 1];
}

RankRange rank_range(std::size_t bot, std::span<const std::size_t> rivals, const Fit& fit,
                     const Intervals& intervals) {
  RankRange range{1, 1};
  for (const std::size_t rival : rivals) {
    if (rival != bot) {
      const double lead = (fit.strengths[bot] - fit.strengths[rival]) * elo_per_strength;
      const double error = intervals.gap_error(bot, rival);
      range.best += lead < -error ? 1 : 0;
      range.worst += lead > error ? 0 : 1;
    }
  }
  return range;
}

}  // namespace snakeladder
