#include "runner/rating/tuner.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "runner/rating/fit.hpp"

namespace snakeladder {
namespace {

// Among few values, the slope search's short moves would mostly be rounded away. But rating each
// value takes more matches than following a slope, so the limit falls as more parameters share
// them.
std::int64_t most_rated_values(std::int64_t parameters) {
  return std::max<std::int64_t>(4, 24 / parameters);
}

}  // namespace

double Tuner::RatedParameter::share_of(std::size_t value) const {
  return double(value) / double(beliefs.values() - 1);
}

std::optional<std::size_t> Tuner::RatedParameter::value_in(const TuningPoint& point) const {
  const auto steps = static_cast<double>(beliefs.values() - 1);
  const double value = std::clamp(std::round(point[place] * steps), 0.0, steps);
  return std::abs(value - point[place] * steps) < 1e-6
             ? std::optional(static_cast<std::size_t>(value))
             : std::nullopt;
}

Tuner::Tuner(const TuningPoint& start, const std::vector<std::int64_t>& steps, std::int64_t trials,
             std::uint64_t seed, Leads leads)
    : to_propose_(trials),
      random_(scramble(seed)),
      effects_(start.size()),
      leads_(leads),
      evidence_(start.size()) {
  std::vector<std::int64_t> sloped_steps;
  for (std::size_t at = 0; at < start.size(); ++at) {
    if (steps[at] > 0 && steps[at] < most_rated_values(std::ssize(start))) {
      rated_.push_back(
          {at, ValueBeliefs(steps[at] + 1, std::lround(start[at] * double(steps[at])))});
    } else {
      sloped_.push_back(at);
      sloped_steps.push_back(steps[at]);
    }
  }
  if (!sloped_.empty()) {
    slope_search_.emplace(sloped_part_of(start), std::move(sloped_steps), trials, seed);
  }
}

// A search needs about twenty rounds of learning from results. With twelve, it ends a quarter
// further from the best in a narrow valley. The upper limit is enough for 10,000 slots, and bounds
// the memory.
std::int64_t Tuner::most_open(std::int64_t trials) {
  return std::clamp<std::int64_t>(trials / 20, 4, 16'384);
}

TuningPoint Tuner::sloped_part_of(const TuningPoint& point) const {
  TuningPoint part;
  for (const std::size_t place : sloped_) {
    part.push_back(point[place]);
  }
  return part;
}

// The rated parameters are left at 0.
TuningPoint Tuner::whole_point_of(const TuningPoint& sloped_part) const {
  TuningPoint point(sloped_.size() + rated_.size());
  for (std::size_t at = 0; at < sloped_.size(); ++at) {
    point[sloped_[at]] = sloped_part[at];
  }
  return point;
}

// Notes what the lead says of the effects, and gives it as a result that the search can learn from.
TrialResult Tuner::take_lead(const Trial& trial, double lead) {
  if (std::isfinite(lead)) {
    effects_.add(trial.first, trial.second, lead);
  }
  if (leads_ == Leads::scores) {
    return {lead};
  }
  const TrialResult result = scale_.result_of(lead);
  evidence_.add(trial, result.lead);
  return result;
}

void Tuner::recall(const Trial& trial, double lead) {
  const TrialResult result = take_lead(trial, lead);
  --to_propose_;
  if (slope_search_) {
    slope_search_->recall({sloped_part_of(trial.first), sloped_part_of(trial.second), trial.kind},
                          result);
  }
  learn(trial, result.lead);
}

Trial Tuner::propose() {
  const Trial sloped =
      slope_search_ ? slope_search_->propose(Trial::kind_of(proposed_, to_propose_)) : Trial();
  Trial trial{whole_point_of(sloped.first), whole_point_of(sloped.second), sloped.kind};
  for (const RatedParameter& rated : rated_) {
    trial.first[rated.place] = rated.share_of(rated.beliefs.draw(random_));
    // A probe must show the cost of its move alone.
    trial.second[rated.place] = trial.kind == Trial::Kind::slope
                                    ? rated.share_of(rated.beliefs.draw(random_))
                                    : trial.first[rated.place];
  }
  if (!rated_.empty() && trial.kind == Trial::Kind::slope && proposed_ % 10 == 5) {
    try_any_value(trial);
  }
  if (trial.first == trial.second) {
    try_closest_rival(trial);
  }
  ++proposed_;
  return open_.emplace_back(std::move(trial));
}

// The draws soon give up a value that looks bad. This lets it recover from bad luck, and plays it
// often enough to show that its parameter matters.
void Tuner::try_any_value(Trial& trial) {
  const RatedParameter& rated = rated_[random_.next() % rated_.size()];
  const std::size_t values = rated.beliefs.values();
  const std::size_t offset = 1 + random_.next() % (values - 1);
  trial.second[rated.place] =
      rated.share_of((rated.value_in(trial.first).value_or(0) + offset) % values);
}

// A match of equal points would teach nothing. So the second gets the one other value, of any rated
// parameter, that is the likeliest to be an improvement.
void Tuner::try_closest_rival(Trial& trial) const {
  double least_distance = std::numeric_limits<double>::infinity();
  for (const RatedParameter& rated : rated_) {
    const std::size_t own = rated.value_in(trial.first).value_or(0);
    for (std::size_t rival = 0; rival < rated.beliefs.values(); ++rival) {
      const ValueBeliefs::Lead lead = rated.beliefs.lead(own, rival);
      if (rival != own && lead.mean / std::sqrt(lead.variance) < least_distance) {
        least_distance = lead.mean / std::sqrt(lead.variance);
        trial.second = trial.first;
        trial.second[rated.place] = rated.share_of(rival);
      }
    }
  }
}

void Tuner::observe(double lead) {
  const TrialResult result = take_lead(open_.front(), lead);
  if (slope_search_) {
    slope_search_->observe(result);
  }
  learn(open_.front(), result.lead);
  open_.pop_front();
}

void Tuner::learn(const Trial& trial, double result) {
  struct Pairing {
    ValueBeliefs* beliefs;
    std::size_t first;
    std::size_t second;
  };
  std::vector<Pairing> pairings;
  ValueBeliefs::Lead whole;
  for (RatedParameter& rated : rated_) {
    const auto first = rated.value_in(trial.first);
    const auto second = rated.value_in(trial.second);
    if (first && second && first != second) {
      pairings.push_back({&rated.beliefs, *first, *second});
      const ValueBeliefs::Lead lead = rated.beliefs.lead(*first, *second);
      whole = {whole.mean + lead.mean, whole.variance + lead.variance};
    }
  }
  // Two matches tell this much of a lead. The floor keeps one upset from overturning the beliefs.
  const double expected = std::tanh(whole.mean / 2);
  const double information = std::max(0.05, (1 - expected * expected) / 2);
  for (const auto& [beliefs, first, second] : pairings) {
    beliefs->learn(first, second, (result - expected) / information,
                   whole.variance + 1 / information);
  }
}

std::vector<Effects::Effect> Tuner::effects() const {
  std::vector<Effects::Effect> effects = effects_.each();
  for (std::size_t at = 0; at < effects.size(); ++at) {
    Effects::Effect& effect = effects[at];
    if (leads_ == Leads::margins) {
      effect.chance = evidence_.chance(at);
      effect.was_tested = effect.was_tested || effect.mattered();
    } else {
      // A small lead in strength gives a result of half its size.
      effect.size *= 2 * elo_per_strength;
    }
  }
  return effects;
}

TuningPoint Tuner::answer() const {
  TuningPoint point = whole_point_of(slope_search_ ? slope_search_->answer() : TuningPoint());
  for (const RatedParameter& rated : rated_) {
    point[rated.place] = rated.share_of(rated.beliefs.best());
  }
  return point;
}

}  // namespace snakeladder
