// This is SPSA, which finds its own constants. Most trials move all parameters from a centre, each
// up or down by its radius, and play that point against its mirror image. The centre then takes a
// small step towards the winner. The answer is the mean of its path, late points counting most.
//
// The other trials are probes, which play a moved point against the centre. They tell how much a
// move costs: of all parameters at once, mostly at the start, and of each alone. The radii are set
// so that all parameters cost the same, and together a good part of a match.
#include "runner/rating/slope_search.hpp"

#include <algorithm>
#include <numeric>

#include "runner/rating/fit.hpp"
#include "runner/rating/normal.hpp"

namespace snakeladder {
namespace {

// A move of all parameters by their radii should cost this much. Less would drown in luck, and more
// would make every result a foregone one.
constexpr double wanted_cost = 200 / elo_per_strength;
// Radii are this much wider at first than that cost asks for, and lose this share by the end.
constexpr double widening = 1.15;
constexpr double shrinking_over_search = 0.42;
constexpr double first_radius = 0.15;
constexpr double first_curvature = wanted_cost / (first_radius * first_radius);
constexpr double largest_radius = 0.45;
// A probe that is won by a margin counts as this result. It is under 1 because two matches are
// often split, and a margin always has a sign.
constexpr double margin_as_score = 0.9;

}  // namespace

SlopeSearch::SlopeSearch(TuningPoint start, std::vector<std::int64_t> steps, std::int64_t trials,
                         std::uint64_t seed)
    : centre_(std::move(start)),
      steps_(std::move(steps)),
      trials_(trials),
      random_(seed),
      of_each_(centre_.size()),
      curvature_(first_curvature),
      curvatures_(centre_.size(), curvature_ / double(centre_.size())),
      path_sum_(centre_.size()) {}

// A trial tells of the slope where it was played, and move_centre allows for the way from there.
void SlopeSearch::recall(const Trial& trial, const TrialResult& result) {
  OpenTrial earlier{trial, 0, trial.second, std::vector<double>(centre_.size())};
  for (std::size_t at = 0; at < centre_.size(); ++at) {
    if (trial.kind == Trial::Kind::slope) {
      earlier.centre[at] = std::midpoint(trial.first[at], trial.second[at]);
    }
    earlier.squared_radii[at] = std::pow(trial.first[at] - earlier.centre[at], 2);
    if (trial.first[at] != trial.second[at]) {
      earlier.probed = at;
    }
  }
  earlier.squared_move = cost_of(earlier) / curvature_;
  learn(earlier, result);
}

// Gives what the trial's move costs by the latest beliefs.
double SlopeSearch::cost_of(const OpenTrial& open) const {
  return std::inner_product(curvatures_.begin(), curvatures_.end(), open.squared_radii.begin(),
                            0.0);
}

// A parameter's radius costs an equal part of the wanted cost, up to a limit for one that seems to
// make no difference. The radius shrinks near an end of the range, because a move that is cut off
// there would push the centre away.
double SlopeSearch::radius_of(std::size_t parameter) const {
  const auto count = static_cast<double>(centre_.size());
  const double curvature = std::max(curvatures_[parameter], curvature_ / count / 10);
  const double radius =
      std::min(largest_radius, widening * std::sqrt(wanted_cost / count / curvature));
  const double room = std::min(centre_[parameter], 1 - centre_[parameter]);
  return std::clamp(room, 0.7 * radius, radius);
}

Trial SlopeSearch::propose(Trial::Kind kind) {
  const std::size_t count = centre_.size();
  const std::size_t probed = probes_of_one_ % count;
  probes_of_one_ += kind == Trial::Kind::probe_one ? 1 : 0;
  OpenTrial open{{centre_, centre_, kind}, probed, centre_, std::vector<double>(count)};
  // Towards the end, smaller moves are less misled by a loss that is steeper on one side.
  const double late =
      kind == Trial::Kind::slope
          ? 1 - shrinking_over_search * double(observed_ + std::ssize(open_)) / double(trials_)
          : 1;
  for (std::size_t at = 0; at < count; ++at) {
    const double radius = late * radius_of(at);
    open.squared_radii[at] = radius * radius;
    double move = (random_.next() & 1U) != 0 ? radius : -radius;
    if (kind == Trial::Kind::probe_one) {
      move *= at == open.probed ? std::sqrt(double(count)) : 0;
    }
    // An integer is rounded up or down by chance, and with the same luck for both points.
    const double rounding = 1 - draw_uniform(random_);
    const auto value_at = [&, steps = double(steps_[at])](double value) {
      value = std::clamp(value, 0.0, 1.0);
      return steps > 0 ? std::floor(value * steps + rounding) / steps : value;
    };
    open.trial.first[at] = value_at(centre_[at] + move);
    open.trial.second[at] = value_at(centre_[at] - (kind == Trial::Kind::slope ? move : 0));
  }
  open.squared_move = cost_of(open) / curvature_;
  if (open.trial.first == open.trial.second) {
    set_apart(open);
  }
  return open_.emplace_back(std::move(open)).trial;
}

// Rounding or the end of a range has made the two points one, and their match would teach nothing.
// One parameter of the first point goes to its next value, on the side where the centre lies.
void SlopeSearch::set_apart(OpenTrial& open) {
  const std::size_t at =
      open.trial.kind == Trial::Kind::probe_one ? open.probed : random_.next() % centre_.size();
  const auto steps = static_cast<double>(steps_[at]);
  const double step = steps > 0 ? 1 / steps : radius_of(at);
  double& value = open.trial.first[at];
  const bool goes_up = value == 0 || (value < 1 && centre_[at] > value);
  value = std::clamp(value + (goes_up ? step : -step), 0.0, 1.0);
}

void SlopeSearch::observe(const TrialResult& result) {
  learn(open_.front(), result);
  open_.pop_front();
}

void SlopeSearch::learn(const OpenTrial& open, const TrialResult& trial_result) {
  double result = trial_result.lead;
  // Draws and larger tables shrink a score and its luck alike, so small ones are scaled up. A
  // margin comes scaled.
  if (!trial_result.weight) {
    mean_square_ += (result * result - mean_square_) / std::min(200.0, double(observed_) + 10);
    result *= std::clamp(std::sqrt(0.4 / mean_square_), 1.0, 3.0);
  }
  if (open.trial.kind != Trial::Kind::slope) {
    learn_curvature(open, trial_result.weight ? std::copysign(margin_as_score, result) : result,
                    trial_result.weight.value_or(1));
  }
  if (open.trial.kind != Trial::Kind::probe_one) {
    move_centre(open, result);
  }
  ++observed_;
  const double weight = std::pow(double(observed_), 3);
  path_weight_ += weight;
  for (std::size_t at = 0; at < centre_.size(); ++at) {
    path_sum_[at] += weight * centre_[at];
  }
}

void SlopeSearch::learn_curvature(const OpenTrial& open, double result, double weight) {
  if (open.trial.kind == Trial::Kind::probe_all) {
    of_all_.observe(open.squared_move, result, weight);
    curvature_ = of_all_.estimate(first_curvature, 2);
  } else {
    const std::size_t at = open.probed;
    of_each_[at].observe(std::pow(open.trial.first[at] - open.trial.second[at], 2), result, weight);
  }
  // Probes of one parameter are few, so they only say how the whole is shared.
  for (std::size_t at = 0; at < curvatures_.size(); ++at) {
    curvatures_[at] = of_each_[at].estimate(0.7 * curvature_ / double(curvatures_.size()), 1);
  }
  const double sum = std::reduce(curvatures_.begin(), curvatures_.end());
  std::ranges::for_each(curvatures_, [&](double& part) { part *= curvature_ / sum; });
}

void SlopeSearch::move_centre(const OpenTrial& open, double result) {
  const double scale = std::pow(double(centre_.size()) / 6, 0.3) *
                       std::sqrt(2000 / std::max(200.0, double(trials_)));
  const double gain = 0.04 * scale * std::pow(1 + 10 * double(observed_) / double(trials_), -0.3);
  // A probe tells of the slope too, by what it did better than its cost.
  if (open.trial.kind == Trial::Kind::probe_all) {
    result += std::tanh(cost_of(open) / 2);
  }
  for (std::size_t at = 0; at < centre_.size(); ++at) {
    const double slope = (open.trial.first[at] - open.trial.second[at]) / 2 * result;
    // Results saturate, so a move counts as costing no more than is wanted.
    const double cost = std::min(curvatures_[at] * open.squared_radii[at], wanted_cost);
    // The centre has moved while the trial was in play, and has gone some of that way already. A
    // parabola gives the factor 2. A little more keeps an underrated curvature from causing swings.
    const double gone = 2.4 * cost * (centre_[at] - open.centre[at]);
    centre_[at] = std::clamp(centre_[at] + gain * (slope - gone), 0.0, 1.0);
  }
}

TuningPoint SlopeSearch::answer() const {
  TuningPoint point = centre_;
  for (std::size_t at = 0; at < point.size(); ++at) {
    point[at] = observed_ > 0 ? path_sum_[at] / path_weight_ : point[at];
    const auto steps = static_cast<double>(steps_[at]);
    point[at] = steps > 0 ? std::round(point[at] * steps) / steps : point[at];
  }
  return point;
}

}  // namespace snakeladder
