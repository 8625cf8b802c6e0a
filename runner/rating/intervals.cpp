// The covariance of docs/ratings.md is R' S R. S is the groups' scatter, and R is the response of a
// PlainCovariance. Only R is ever a whole matrix. All else is worked out a panel of columns at a
// time, on every core.
#include "runner/rating/intervals.hpp"

#include <numbers>

#include "runner/rating/clean_sweeps.hpp"
#include "runner/rating/estimate.hpp"
#include "runner/rating/information.hpp"
#include "runner/rating/panels.hpp"
#include "runner/rating/plain_covariance.hpp"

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

// A pair is a thin link if its gap is far less sure than its two bots' own games would make it:
// little else joins their sides of the field. The fit then follows that pair's few games, whose
// scatter says nothing. So this gives the variance that each such pair's scatter lacks of the
// model's own, in full where few games decide the link.
std::vector<Information::Link> lacking_in_thin_links(const Information& information,
                                                     const GroupScatter& scatter,
                                                     std::span<const double> of_gaps,
                                                     double dispersion) {
  constexpr double least_thinness = 0.01;
  std::vector<Information::Link> lacking;
  for (std::size_t at = 0; at < of_gaps.size(); ++at) {
    const auto& [first, second, amount] = information.links()[at];
    const double of_own_games = 1 / information.of(first) + 1 / information.of(second);
    const double thinness = std::min(1.0, (of_gaps[at] - of_own_games) / variance_of_few_games);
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

}  // namespace

Intervals::Intervals(const PairTotals& totals, const Fit& fit, const GroupScatter& scatter,
                     const Centre& centre, Scope scope, const std::vector<bool>& wanted)
    : errors_(totals.size()), errors_in_tier_(totals.size()) {
  work_out_two_sided_errors(totals, fit, scatter, centre, scope, wanted);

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
                                          Scope scope, const std::vector<bool>& wanted) {
  const Information information(totals, fit.strengths, fit.penalty());
  Progress progress("working out the intervals", 2 * std::ssize(information.played()));
  const PlainCovariance plain(information, centre, wanted, progress);
  const MatrixXd& response = plain.response;
  const Index exact = response.cols();
  positions_ = plain.positions;
  exact_bots_.assign(plain.bots.begin(), plain.bots.begin() + exact);

  std::vector<SampleSize> samples;
  double all_scatter = 0;
  double all_information = 0;
  for (const std::size_t bot : plain.bots) {
    samples.emplace_back(scatter, bot);
    const auto groups = static_cast<double>(samples.back().groups());
    all_scatter += scatter.of(bot) * groups / (groups - 1) + fit.penalty();
    all_information += information.of(bot);
  }
  dispersion_ = plain.bots.empty() ? 1 : all_scatter / all_information;
  const auto error_by_plain = [&](double variance) {
    return elo_per_strength * normal_95 *
           std::sqrt(std::max(1.0, dispersion_) * std::max(0.0, variance));
  };
  for (const std::size_t bot : plain.bots) {
    errors_[bot] = error_by_plain(plain.against_centre[positions_[bot]]);
    errors_in_tier_[bot] = error_by_plain(plain.against_tier[positions_[bot]]);
  }

  const ScatterMatrix scatter_matrix(
      scatter, information,
      lacking_in_thin_links(information, scatter, plain.of_links, dispersion_), fit.penalty(),
      positions_);
  const bool with_gaps = scope == Scope::ratings_and_gaps;
  VectorXd variances(exact);
  gap_errors_.resize(with_gaps ? exact : 0);
  for_each_panel(exact, [&](Index first, Index count) {
    const MatrixXd scattered = scatter_matrix.times(response.middleCols(first, count));
    const MatrixXd covariances =
        with_gaps
            ? MatrixXd(product(MatrixXd(scattered.transpose()), response.rightCols(exact - first))
                           .transpose())
            : MatrixXd();
    for (Index at = first; at < first + count; ++at) {
      variances[at] = response.col(at).dot(scattered.col(at - first));
      errors_[plain.bots[at]] = samples[at].error(variances[at], plain.against_centre[at]);
      if (with_gaps) {
        const auto later = covariances.col(at - first).tail(exact - at - 1);
        gap_errors_[at].assign(later.data(), later.data() + later.size());
      }
    }
    progress.advance(count * response.rows() / exact);
  });

  // The covariances become errors in place.
  const VectorXd own = response.diagonal();
  for_each_panel(std::ssize(gap_errors_), [&](Index first, Index count) {
    const MatrixXd rows = response.middleRows(first, count).transpose();
    for (Index one = first; one < first + count; ++one) {
      for (Index other = one + 1; other < exact; ++other) {
        double& entry = gap_errors_[one][other - one - 1];
        const double plain_gap =
            own[one] + own[other] - response(other, one) - rows(other, one - first);
        const Index less_played = samples[one].groups() < samples[other].groups() ? one : other;
        entry =
            samples[less_played].error(variances[one] + variances[other] - 2 * entry, plain_gap);
      }
    }
  });
}

// A gap is at least that between the low end of the leader and the high end of the other, if they
// have those ends. This serves for two bots that have seldom met, or never.
void Intervals::narrow_gaps_by_bounds(const Fit& fit, const Centre& centre) {
  for (const std::size_t bot : exact_bots_) {
    const Bound bound = centre.bound(bot);
    if (bound == Bound::none) {
      continue;
    }
    for (const std::size_t other : exact_bots_) {
      const bool leads = fit.strengths[bot] > fit.strengths[other];
      if (centre.bound(other) != bound && leads == (bound == Bound::lower)) {
        narrow_gap(bot, other, errors_[bot] + errors_[other]);
      }
    }
  }
}

void Intervals::narrow_gap(std::size_t one, std::size_t other, double error) {
  const auto [first, second] = std::minmax(positions_[one], positions_[other]);
  if (second < std::ssize(gap_errors_)) {
    double& entry = gap_errors_[first][second - first - 1];
    entry = std::min(entry, error);
  }
}

double Intervals::gap_error(std::size_t one, std::size_t other) const {
  const auto [first, second] = std::minmax(positions_[one], positions_[other]);
  const bool is_known = first >= 0 && second < std::ssize(gap_errors_);
  return std::min(widest_gap_error_, is_known ? gap_errors_[first][second - first - 1]
                                              : std::hypot(errors_[one], errors_[other]));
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
