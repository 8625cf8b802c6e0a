#include "runner/schedule/tune_scheduler.hpp"

#include "runner/base/strings.hpp"

namespace snakeladder {
namespace {

Tuner tuner_for(std::span<const ParamRange> ranges, const Params& start, std::int64_t trials,
                std::int64_t seed) {
  Tuner::Point point;
  std::vector<std::int64_t> steps;
  for (const ParamRange& range : ranges) {
    point.push_back(range.share_of(start.at(range.name)));
    steps.push_back(range.kind == ParamRange::Kind::decimal ? 0
                                                            : std::llround(range.high - range.low));
  }
  return {std::move(point), std::move(steps), trials, scramble(seed)};
}

}  // namespace

ParamValue ParamRange::value_at(double share) const {
  const double value = low + share * (high - low);
  if (kind != Kind::decimal) {
    return kind == Kind::boolean ? ParamValue::of_boolean(value > 0.5)
                                 : ParamValue::of_integer(std::llround(value));
  }
  const int decimals = std::max(0, 3 - static_cast<int>(std::floor(std::log10(high - low))));
  return ParamValue::of_number(
      std::clamp(parse_number(fmt::format("{:.{}f}", value, decimals)).value_or(value), low, high));
}

double ParamRange::share_of(const ParamValue& value) const {
  return std::clamp((value.as_number() - low) / (high - low), 0.0, 1.0);
}

TuneScheduler::Trials TuneScheduler::Trials::for_budget(std::int64_t budget,
                                                        const OpponentPool& pool) {
  const auto matches_at = [&](std::int64_t table) {
    return pool.setup().candidates * pool.setup().scenarios[pool.scenario_at(table)].players;
  };
  Trials trials;
  for (const std::int64_t most : {budget - budget / 11, budget}) {
    trials.searching = trials.all;
    for (; trials.matches + matches_at(trials.all) <= most; ++trials.all) {
      trials.matches += matches_at(trials.all);
    }
  }
  if (trials.all - trials.searching < 1) {
    refuse("--budget {} leaves no match to measure the result with; it takes {} at the least",
           budget, 11 * matches_at(0));
  }
  return trials;
}

TuneScheduler::TuneScheduler(const OpponentPool& pool, Entrants candidates,
                             std::vector<ParamRange> ranges, const Params& start, Trials trials)
    : pool_(pool),
      candidates_(std::move(candidates)),
      ranges_(std::move(ranges)),
      trials_(trials),
      tuner_(tuner_for(ranges_, start, trials.searching, pool.setup().seed)),
      results_(pool, true) {
  for (const ParamRange& range : ranges_) {
    start_[range.name] = start.at(range.name);
  }
  path_.emplace_back(0, answer());
  propose_more();
}

Params TuneScheduler::params_at(const Tuner::Point& point) const {
  Params params;
  for (std::size_t at = 0; at < ranges_.size(); ++at) {
    params[ranges_[at].name] = ranges_[at].value_at(point[at]);
  }
  return params;
}

void TuneScheduler::propose_more() {
  while (std::ssize(open_) <
         std::min(Tuner::most_open(trials_.searching), trials_.searching - results_.taken())) {
    const Tuner::Trial trial = tuner_.propose();
    open_.push_back({params_at(trial.first), params_at(trial.second)});
  }
}

bool TuneScheduler::add_params(Group& group) const {
  const auto [table, candidate] = pool_.place_of_group(group.id);
  const auto among_open = static_cast<std::size_t>(table - results_.taken());
  if (!open_.empty() && among_open >= open_.size()) {
    return false;
  }
  const std::array<Params, 2> sides =
      open_.empty() ? std::array{answer(), start_} : open_[among_open];
  group.trial_params.assign(group.seats.size(), results_.sides_meet() ? sides[1] : Params());
  std::fill_n(group.trial_params.begin(),
              results_.sides_meet() ? results_.seats_of_first_side(group.seats.size()) : 1,
              sides.at(candidate));
  return true;
}

std::variant<Group, Wait, Done> TuneScheduler::next() {
  const std::int64_t sides = std::ssize(candidates_);
  next_group_ = std::max(next_group_, results_.taken() * sides);
  if (next_group_ >= trials_.all * sides) {
    return Done();
  }
  Group group =
      pool_.group(next_group_ / sides, next_group_ % sides, candidates_[next_group_ % sides]);
  if (!add_params(group)) {
    return Wait();
  }
  ++next_group_;
  return group;
}

bool TuneScheduler::wants_finished(Group& group) { return add_params(group); }

void TuneScheduler::on_result(const GroupResult& result) {
  results_.add(result);
  while (const std::optional<TableResults::Table> table = results_.take()) {
    if (open_.empty()) {
      measured_.add_table(table->scenario, table->meetings, double(table->matches) / 2);
      continue;
    }
    tuner_.observe(table->lead());
    open_.pop_front();
    matches_ += table->matches;
    if ((trials_.searching - results_.taken()) % (1 + trials_.searching / 100) == 0) {
      path_.emplace_back(matches_, answer());
    }
    propose_more();
  }
}

std::optional<Advantage> TuneScheduler::gain() const {
  if (measured_.tables() == 0) {
    return std::nullopt;
  }
  // Whatever a bot's matches with itself show is luck.
  return answer() == start_ ? Advantage() : results_.advantage_in(measured_);
}

Scheduler::Status TuneScheduler::status() const {
  const std::optional<Advantage> so_far = gain();
  return {
      params_text(answer(), " ") +
      (so_far ? fmt::format(", measuring: {:.0f} +- {:.0f} Elo", so_far->elo, so_far->error) : "")};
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
