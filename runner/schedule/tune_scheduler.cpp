#include "runner/schedule/tune_scheduler.hpp"

#include <algorithm>
#include <cmath>

namespace snakeladder {
namespace {

Tuner tuner_for(std::span<const ParamRange> ranges, const Params& start, const TunePlan& plan,
                const OpponentPool::Setup& pool) {
  TuningPoint point;
  std::vector<std::int64_t> steps;
  for (const ParamRange& range : ranges) {
    point.push_back(std::clamp(range.share_of(start.at(range.name).as_number()), 0.0, 1.0));
    steps.push_back(range.kind == ParamRange::Kind::decimal ? 0
                                                            : std::llround(range.high - range.low));
  }
  return {point, steps, std::ssize(plan.recalled) + plan.searching,
          scramble(pool.seed) + pool.first_round,
          is_margin(plan.objective) ? Tuner::Leads::margins : Tuner::Leads::scores};
}

// This is the sign test: luck gives so great an excess about once in forty times.
bool forfeited_clearly_more(const ForfeitCount& one, const ForfeitCount& other) {
  return double(one.total() - other.total()) > 2 * std::sqrt(double(one.total() + other.total()));
}

}  // namespace

std::string describe(const TuneGain& gain, Objective objective) {
  std::string measured = describe(gain.measured, objective) + " over the start, on fresh seeds";
  switch (gain.verdict) {
    case TuneGain::Verdict::unmeasured: return "not measured yet";
    case TuneGain::Verdict::unchanged:
      return "none, since the values are those that it started with";
    case TuneGain::Verdict::unclear: return measured + ": not shown to be better";
    case TuneGain::Verdict::worse: return measured + ": worse than the start";
    case TuneGain::Verdict::better: break;
  }
  return measured;
}

std::string describe_best_guess(const Params& values, const TuneGain& gain, Objective objective) {
  return params_text(values, " ") + ", gain: " + describe(gain, objective);
}

TuneScheduler::TuneScheduler(const OpponentPool& pool, Entrants candidates,
                             std::vector<ParamRange> ranges, const Params& start,
                             const TunePlan& plan)
    : pool_(pool),
      candidates_(std::move(candidates)),
      ranges_(std::move(ranges)),
      objective_(plan.objective),
      searching_(plan.searching),
      all_(plan.all),
      tuner_(tuner_for(ranges_, start, plan, pool.setup())),
      results_(pool, true, plan.objective) {
  for (const ParamRange& range : ranges_) {
    start_[range.name] = start.at(range.name);
  }
  path_.emplace_back(0, answer());
  std::int64_t left = std::ssize(plan.recalled);
  for (const auto& [trial, result, matches] : plan.recalled) {
    tuner_.recall(trial, result);
    --left;
    extend_path(matches, left, std::ssize(plan.recalled));
  }
  propose_more();
}

// The path keeps about a hundred points of so many trials, and always the last.
void TuneScheduler::extend_path(std::int64_t matches, std::int64_t trials_left,
                                std::int64_t trials) {
  matches_ += matches;
  if (trials_left % (1 + trials / 100) == 0) {
    path_.emplace_back(matches_, answer());
  }
}

Params TuneScheduler::params_at(const TuningPoint& point) const {
  Params params;
  for (std::size_t at = 0; at < ranges_.size(); ++at) {
    params[ranges_[at].name] = ranges_[at].value_at(point[at]);
  }
  return params;
}

void TuneScheduler::propose_more() {
  while (std::ssize(open_) <
         std::min(Tuner::most_open(searching_), searching_ - results_.taken())) {
    const Trial trial = tuner_.propose();
    open_.push_back({params_at(trial.first), params_at(trial.second)});
  }
}

bool TuneScheduler::is_chosen(const Group& group) const {
  const std::int64_t among_open = pool_.turn_of(group.id).table - results_.taken();
  return open_.empty() || among_open < std::ssize(open_);
}

void TuneScheduler::add_params(Group& group) const {
  const auto [table, candidate] = pool_.turn_of(group.id);
  const std::array<Params, 2> sides =
      open_.empty() ? std::array{answer(), start_} : open_[table - results_.taken()];
  group.trial_params.assign(group.seats.size(), results_.sides_meet() ? sides[1] : Params());
  std::fill_n(group.trial_params.begin(),
              results_.sides_meet() ? results_.seats_of_first_side(group.seats.size()) : 1,
              sides.at(candidate));
}

std::variant<Group, Wait, Done> TuneScheduler::next() {
  const std::int64_t sides = std::ssize(candidates_);
  next_group_ = std::max(next_group_, results_.taken() * sides);
  if (next_group_ >= all_ * sides || ends_at_start()) {
    return Done();
  }
  Group group =
      pool_.group(next_group_ / sides, next_group_ % sides, candidates_[next_group_ % sides]);
  if (!is_chosen(group)) {
    return Wait();
  }
  add_params(group);
  ++next_group_;
  return group;
}

bool TuneScheduler::wants_finished(Group& group) {
  const bool is_wanted = group.id >= pool_.setup().first_group && is_chosen(group);
  if (is_wanted) {
    add_params(group);
  }
  return is_wanted;
}

void TuneScheduler::on_result(const GroupResult& result) {
  if (result.group.id < pool_.setup().first_group) {
    forfeits_in_search_.add(result.matches, result.group.seats);
    return;
  }
  results_.add(result);
  while (const auto table = results_.take()) {
    if (open_.empty()) {
      measured_.add_table(table->scenario, table->meetings, double(table->matches) / 2);
      measured_margins_.add_table(table->scenario, table->margins[0], table->margins[1]);
      forfeits_in_measurement_ += table->forfeits;
      continue;
    }
    tuner_.observe(results_.lead_in(*table));
    open_.pop_front();
    forfeits_in_search_ += table->forfeits.all();
    extend_path(table->matches, searching_ - results_.taken(), searching_);
    propose_more();
  }
}

TuneGain TuneScheduler::gain() const {
  if (ends_at_start()) {
    return {TuneGain::Verdict::unchanged};
  }
  if (measured_.tables() == 0) {
    return {};
  }
  TuneGain gain{
      TuneGain::Verdict::unclear,
      is_margin(objective_) ? measured_margins_.gain() : gain_of(results_.advantage_in(measured_)),
      forfeits_in_measurement_};
  const bool answer_leads = gain.measured.size > 0;
  // A margin that may come from forfeits shows nothing, since they cut matches short.
  const bool leader_forfeits =
      answer_leads ? forfeited_clearly_more(gain.forfeits.first, gain.forfeits.second)
                   : forfeited_clearly_more(gain.forfeits.second, gain.forfeits.first);
  if (std::abs(gain.measured.size) > gain.measured.error &&
      !(is_margin(objective_) && leader_forfeits)) {
    gain.verdict = answer_leads ? TuneGain::Verdict::better : TuneGain::Verdict::worse;
  }
  return gain;
}

Scheduler::Status TuneScheduler::status() const {
  return {open_.empty() ? describe_best_guess(answer(), gain(), objective_)
                        : params_text(answer(), " ")};
}

std::vector<CurvePoint> TuneScheduler::curves() const {
  std::vector<CurvePoint> points;
  for (const auto& [matches, params] : path_) {
    for (const auto& [name, value] : params) {
      points.push_back({"The best guess for " + name, name, double(matches), value.as_number()});
    }
  }
  return points;
}

}  // namespace snakeladder
