// The covariance of docs/ratings.md is R' S R. S is the groups' scatter, and column i of R is
// H^-1 (e_i - centre): how the centred strength of bot i follows the results. Only R is ever a
// whole matrix. All else is worked out a panel of columns at a time, on every core.
#include "runner/rating/intervals.hpp"

#include <numbers>

#include "runner/rating/clean_sweeps.hpp"
#include "runner/rating/estimate.hpp"
#include "runner/rating/information.hpp"
#include "runner/rating/panels.hpp"

namespace snakeladder {
namespace {

using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;
using panels::Factor;
using panels::for_each_panel;
using panels::product;
using Positions = std::span<const std::ptrdiff_t>;

constexpr std::int64_t groups_to_trust_alone = 100;

// Few games decide a figure if its plain variance is above that of a gap from 20 even games.
constexpr double variance_of_few_games = 4.0 / 20;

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

// A pair is a thin link if its gap is far less sure than its two bots' own games would make it:
// little else joins their sides of the field. The fit then follows that pair's few games, whose
// scatter says nothing. So this gives the variance that each such pair's scatter lacks of the
// model's own, in full where few games decide the link.
std::vector<Information::Link> lacking_in_thin_links(const Information& information,
                                                     const GroupScatter& scatter,
                                                     const MatrixXd& inverse, Positions positions,
                                                     double dispersion) {
  constexpr double least_thinness = 0.01;
  std::vector<Information::Link> lacking;
  for (const auto& [first, second, amount] : information.links()) {
    const Index one = positions[first];
    const Index other = positions[second];
    const double of_gap = inverse(one, one) + inverse(other, other) - 2 * inverse(one, other);
    const double of_own_games = 1 / information.of(first) + 1 / information.of(second);
    const double thinness = std::min(1.0, (of_gap - of_own_games) / variance_of_few_games);
    if (thinness > least_thinness) {
      const double seen = std::max(0.0, -scatter.between(first, second));
      const double expected = std::max(1.0, dispersion) * amount;
      lacking.push_back({first, second, thinness * std::max(0.0, expected - seen)});
    }
  }
  return lacking;
}

// A long run of draws has no scatter, yet it is no proof that no game is ever decided. So a bot is
// given at least the scatter that leaves room for three decisive games. Where it has played too
// little for that, the plain variance is the floor.
double least_scatter(double information) { return std::min(1.2, information / 20); }

// This is S, with the parts of the prior and of thin links. It is kept as a list of entries, or
// whole where that is quicker.
class ScatterMatrix {
 public:
  ScatterMatrix(const GroupScatter& scatter, const Information& information,
                std::span<const Information::Link> thin_links, double penalty, Positions positions)
      : diagonal_(information.played().size()) {
    const std::span<const std::size_t> played = information.played();
    for (const std::size_t bot : played) {
      diagonal_[positions[bot]] =
          std::max(scatter.of(bot), least_scatter(information.of(bot))) + penalty;
    }
    for (const auto& [first, second, variance] : thin_links) {
      diagonal_[positions[first]] += variance;
      diagonal_[positions[second]] += variance;
    }
    const bool is_dense = scatter.pairs().size() > played.size() * played.size() / 16;
    if (is_dense) {
      whole_ = diagonal_.asDiagonal();
    }
    const auto add = [&](Index one, Index other, double value) {
      if (is_dense) {
        whole_(one, other) += value;
        whole_(other, one) += value;
      } else {
        entries_.push_back({{one, other}, value});
      }
    };
    for (const auto& [first, second, sum] : scatter.pairs()) {
      add(positions[first], positions[second], sum);
    }
    for (const auto& [first, second, variance] : thin_links) {
      add(positions[first], positions[second], -variance);
    }
    join_entries_of_one_pair();
  }

  MatrixXd times(const Factor& panel) const {
    if (whole_.size() > 0) {
      return product(whole_, panel);
    }
    const MatrixXd rows = panel.transpose();
    MatrixXd sums = rows * diagonal_.asDiagonal();
    for (const auto& [pair, value] : entries_) {
      sums.col(pair.first) += value * rows.col(pair.second);
      sums.col(pair.second) += value * rows.col(pair.first);
    }
    return sums.transpose();
  }

 private:
  struct Entry {
    std::pair<Index, Index> pair;
    double value;
  };

  // In a sparse field nearly every pair is a thin link, so this halves the work of times(). The
  // order also keeps one of each entry's two columns in the cache.
  void join_entries_of_one_pair() {
    std::ranges::sort(entries_, {}, &Entry::pair);
    std::vector<Entry> joined;
    for (const Entry& entry : entries_) {
      if (!joined.empty() && joined.back().pair == entry.pair) {
        joined.back().value += entry.value;
      } else {
        joined.push_back(entry);
      }
    }
    entries_ = std::move(joined);
  }

  VectorXd diagonal_;
  std::vector<Entry> entries_;  // off the diagonal, in one of the two triangles
  MatrixXd whole_;
};

// Turns the variances of a figure into its error, allowing for a bot's few groups.
class SampleSize {
 public:
  SampleSize(const GroupScatter& scatter, std::size_t bot)
      : groups_(std::max<std::int64_t>(scatter.groups(bot), 2)) {
    // Student's factor allows for a variance that may be any size. This one is at worst the plain
    // variance times the matches of a group, which is when they all share one luck.
    const double worst_dispersion = std::max(2.0, scatter.matches_per_group(bot));
    factor_ = std::min(student_95(groups_ - 1), normal_95 * std::sqrt(worst_dispersion));
  }

  std::int64_t groups() const { return groups_; }

  // The scatter is trusted to be below the plain variance only where many games decide the figure.
  double error(double by_scatter, double plain) const {
    const double corrected = by_scatter * double(groups_) / double(groups_ - 1);
    const bool rests_on_few = groups_ < groups_to_trust_alone || plain > variance_of_few_games;
    const double least = rests_on_few ? plain : 0;
    return elo_per_strength * factor_ * std::sqrt(std::max({corrected, least, 0.0}));
  }

 private:
  std::int64_t groups_;
  double factor_;
};

// Gives each bot that has a bound the plain error of its rating against the mean of its own tier.
std::vector<double> errors_in_tiers(const Centre& centre, const MatrixXd& inverse,
                                    Positions positions, double dispersion) {
  std::vector<double> errors(positions.size());
  for (std::size_t tier = 0; tier < centre.tiers().count(); ++tier) {
    const std::span<const std::size_t> members = centre.tiers().members(tier);
    if (centre.bound(members[0]) == Bound::none) {
      continue;
    }
    std::vector<double> with_mean(members.size());
    double of_mean = 0;
    for (std::size_t at = 0; at < members.size(); ++at) {
      for (const std::size_t other : members) {
        with_mean[at] += inverse(positions[other], positions[members[at]]) / double(members.size());
      }
      of_mean += with_mean[at] / double(members.size());
    }
    for (std::size_t at = 0; at < members.size(); ++at) {
      const Index position = positions[members[at]];
      const double variance = inverse(position, position) - 2 * with_mean[at] + of_mean;
      errors[members[at]] = elo_per_strength * normal_95 *
                            std::sqrt(std::max(1.0, dispersion) * std::max(0.0, variance));
    }
  }
  return errors;
}

}  // namespace

Intervals::Intervals(const PairTotals& totals, const Fit& fit, const GroupScatter& scatter,
                     const Centre& centre, Scope scope)
    : errors_(totals.size()), positions_(totals.size(), -1) {
  work_out_two_sided_errors(totals, fit, scatter, centre, scope);

  const CleanSweeps sweeps(totals, fit, scatter, centre);
  sweeps.set_bounds(errors_, errors_in_tier_);
  if (scope == Scope::ratings_and_gaps) {
    for (const CleanSweeps::Sweep& sweep : sweeps.all()) {
      if (fit.strengths[sweep.winner] > fit.strengths[sweep.loser]) {
        narrow_gap(sweep.winner, sweep.loser, sweeps.lead_error(sweep));
      }
    }
    narrow_gaps_by_bounds(fit, centre);
  }

  // No result can leave a figure less sure than the prior does. A rating against an anchor is a
  // gap.
  const double prior_error = fit.prior_deviation > 0 ? normal_95 * fit.prior_deviation : INFINITY;
  widest_gap_error_ = std::numbers::sqrt2 * prior_error;
  const double widest_error = centre.is_anchor() ? widest_gap_error_ : prior_error;
  for (std::size_t bot = 0; bot < totals.size(); ++bot) {
    const bool has_met_nobody = positions_[bot] < 0;
    errors_[bot] =
        has_met_nobody ? normal_95 * fit.prior_deviation : std::min(errors_[bot], widest_error);
  }
}

void Intervals::work_out_two_sided_errors(const PairTotals& totals, const Fit& fit,
                                          const GroupScatter& scatter, const Centre& centre,
                                          Scope scope) {
  const Information information(totals, fit.strengths, fit.penalty());
  const std::span<const std::size_t> played = information.played();
  const Index size = std::ssize(played);
  const bool with_gaps = scope == Scope::ratings_and_gaps;
  Progress progress("working out the intervals", 2 * size);
  std::vector<SampleSize> samples;
  double all_scatter = 0;
  double all_information = 0;
  for (Index at = 0; at < size; ++at) {
    const std::size_t bot = played[at];
    positions_[bot] = at;
    samples.emplace_back(scatter, bot);
    const auto groups = static_cast<double>(samples.back().groups());
    all_scatter += scatter.of(bot) * groups / (groups - 1) + fit.penalty();
    all_information += information.of(bot);
  }
  dispersion_ = size > 0 ? all_scatter / all_information : 1;
  VectorXd weights = VectorXd::Zero(size);
  for (const std::size_t bot : centre.members()) {
    if (positions_[bot] >= 0) {
      weights[positions_[bot]] = 1 / double(centre.members().size());
    }
  }

  // This matrix is first H, then its inverse, and then R.
  MatrixXd response = lower_triangle_of(information, positions_);
  panels::invert(response, progress);
  const ScatterMatrix scatter_matrix(
      scatter, information,
      lacking_in_thin_links(information, scatter, response, positions_, dispersion_), fit.penalty(),
      positions_);
  errors_in_tier_ = errors_in_tiers(centre, response, positions_, dispersion_);
  const VectorXd of_centre = response * weights;
  const VectorXd plain = response.diagonal();
  response.colwise() -= of_centre;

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
        const Index less_played = samples[one].groups() < samples[other].groups() ? one : other;
        entry = samples[less_played].error(variances[one] + variances[other] - 2 * entry,
                                           plain[one] + plain[other] - 2 * inverse);
      }
    }
  });
}

// A gap is at least that between the low end of the leader and the high end of the other, if they
// have those ends. This serves for two bots that have seldom met, or never.
void Intervals::narrow_gaps_by_bounds(const Fit& fit, const Centre& centre) {
  for (std::size_t bot = 0; bot < errors_.size(); ++bot) {
    const Bound bound = centre.bound(bot);
    if (bound == Bound::none) {
      continue;
    }
    for (std::size_t other = 0; other < errors_.size(); ++other) {
      const bool leads = fit.strengths[bot] > fit.strengths[other];
      if (positions_[other] >= 0 && centre.bound(other) != bound &&
          leads == (bound == Bound::lower)) {
        narrow_gap(bot, other, errors_[bot] + errors_[other]);
      }
    }
  }
}

void Intervals::narrow_gap(std::size_t one, std::size_t other, double error) {
  const auto [first, second] = std::minmax(positions_[one], positions_[other]);
  double& entry = gap_errors_[first][second - first - 1];
  entry = std::min(entry, error);
}

double Intervals::gap_error(std::size_t one, std::size_t other) const {
  const auto [first, second] = std::minmax(positions_[one], positions_[other]);
  return std::min(widest_gap_error_, first < 0 ? std::hypot(errors_[one], errors_[other])
                                               : gap_errors_[first][second - first - 1]);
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
