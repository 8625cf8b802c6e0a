#include "runner/schedule/sweep_scheduler.hpp"

#include <cctype>

#include "runner/base/strings.hpp"
#include "runner/base/table.hpp"

namespace snakeladder {
namespace {

// A point's series says which ends of its interval are known. The order is that of Bound.
constexpr std::array<std::string_view, 3> series_by_bound{"gain", "at_least", "at_most"};

// This title is stored, so its words must never change. The page takes its axis's name from what
// stands before " over ".
std::string sweep_chart_title(Objective objective) {
  std::string title = fmt::format("{} over the first candidate", unit_of(objective));
  title.front() = static_cast<char>(std::toupper(title.front()));
  return title;
}

Objective objective_of_chart(std::string_view title) {
  for (std::size_t at = 0; at < objective_names.size(); ++at) {
    if (title == sweep_chart_title(static_cast<Objective>(at))) {
      return static_cast<Objective>(at);
    }
  }
  return Objective::score;
}

bool is_among(const SweepScheduler::Scenarios& scenarios, std::size_t scenario) {
  return scenarios.empty() || scenarios.contains(scenario);
}

}  // namespace

SweepScheduler::SweepScheduler(const OpponentPool& pool, Entrants candidates, std::int64_t rounds,
                               Objective objective)
    : pool_(pool), entrants_(std::move(candidates)), objective_(objective) {
  for (std::int64_t table = 0; table < rounds * pool.tables_in_round(); ++table) {
    const Group group = pool.group(table, 0, {});
    tables_.emplace(group.seed, table);
    for (const EntrantId opponent : std::span(group.seats).subspan(1)) {
      opponents_.push_back(pool.number_of(opponent));
    }
    starts_.push_back(opponents_.size());
  }
  candidates_.assign(entrants_.size(),
                     {std::vector<State>(tables_.size()), std::vector<float>(opponents_.size()),
                      std::vector<ForfeitsBySide>(pool.setup().scenarios.size()),
                      std::vector<Margin>(is_margin(objective) ? tables_.size() : 0)});
}

std::span<const std::uint32_t> SweepScheduler::opponents_at(std::size_t table) const {
  return std::span(opponents_).subspan(starts_[table], starts_[table + 1] - starts_[table]);
}

std::optional<OpponentPool::Turn> SweepScheduler::turn_of(const Group& group) const {
  const std::int64_t candidate =
      std::ranges::find(entrants_, group.seats.front()) - entrants_.begin();
  if (candidate == std::ssize(entrants_)) {
    return std::nullopt;
  }
  const auto number_of = [&](EntrantId opponent) { return pool_.number_of(opponent); };
  for (auto [at, end] = tables_.equal_range(group.seed); at != end; ++at) {
    if (pool_.setup().scenarios[pool_.scenario_at(at->second)].id == group.scenario &&
        std::ranges::equal(std::span(group.seats).subspan(1), opponents_at(at->second), {},
                           number_of)) {
      return OpponentPool::Turn{at->second, candidate};
    }
  }
  return std::nullopt;
}

std::variant<Group, Wait, Done> SweepScheduler::next() {
  for (; walked_ < tables_.size() * candidates_.size(); ++walked_) {
    const std::size_t table = walked_ / candidates_.size();
    const std::size_t candidate = walked_ % candidates_.size();
    if (State& state = candidates_[candidate].states[table]; state == State::to_play) {
      state = State::in_play;
      return pool_.group(std::int64_t(table), std::int64_t(candidate), entrants_[candidate]);
    }
  }
  return Done();
}

bool SweepScheduler::wants_finished(Group& group) {
  const auto turn = turn_of(group);
  if (!turn || candidates_[turn->candidate].states[turn->table] != State::to_play) {
    return false;
  }
  candidates_[turn->candidate].states[turn->table] = State::in_play;
  return true;
}

void SweepScheduler::on_result(const GroupResult& result) {
  const Entrants& seats = result.group.seats;
  const auto turn = turn_of(result.group);
  if (!turn || result.matches.size() < seats.size()) {
    return;
  }
  Candidate& candidate = candidates_[turn->candidate];
  if (candidate.states[turn->table] == State::played) {
    return;
  }
  candidate.states[turn->table] = State::played;
  ForfeitsBySide& forfeits = candidate.forfeits[pool_.scenario_at(turn->table)];
  forfeits.first.add(result.matches, std::span(seats).first(1));
  forfeits.opponents.add(result.matches, std::span(seats).subspan(1));
  ++candidate.tables;
  for (std::size_t seat = 1; seat < seats.size(); ++seat) {
    const double score = score_in(result, seats.front(), seats[seat]);
    candidate.scores[starts_[turn->table] + seat - 1] = static_cast<float>(score);
    candidate.score_sum += score / double(seats.size() - 1);
  }
  if (is_margin(objective_)) {
    const Rules& rules = pool_.setup().scenarios[pool_.scenario_at(turn->table)].rules;
    candidate.margins[turn->table] = margin_in(objective_, result.matches, seats, 1, rules);
    candidate.margin_sum += candidate.margins[turn->table].mean;
  }
}

std::int64_t SweepScheduler::matches_left() const {
  std::int64_t matches = 0;
  for (const Candidate& candidate : candidates_) {
    for (std::size_t table = 0; table < tables_.size(); ++table) {
      matches += candidate.states[table] != State::played ? std::ssize(opponents_at(table)) + 1 : 0;
    }
  }
  return matches;
}

Gain SweepScheduler::compare_margins(const Candidate& own, const Candidate* baseline,
                                     const Scenarios& scenarios) const {
  PairedMargins paired;
  for (std::size_t table = 0; table < tables_.size(); ++table) {
    const std::size_t its_scenario = pool_.scenario_at(std::int64_t(table));
    const bool is_played = own.states[table] == State::played &&
                           (baseline == nullptr || baseline->states[table] == State::played);
    if (is_played && is_among(scenarios, its_scenario)) {
      paired.add_table(its_scenario, own.margins[table],
                       baseline != nullptr ? baseline->margins[table] : Margin());
    }
  }
  return paired.gain();
}

SweepScheduler::Figures SweepScheduler::figures(std::size_t candidate,
                                                const Scenarios& scenarios) const {
  const Candidate& own = candidates_[candidate];
  const Candidate& first = candidates_.front();
  Figures figures;
  struct Scores {
    double sum = 0;
    double count = 0;
  };
  std::map<std::size_t, Scores> scores;  // by scenario
  PairedScores paired;
  std::vector<PairedScores::Meeting> meetings;
  for (std::size_t table = 0; table < tables_.size(); ++table) {
    const std::size_t its_scenario = pool_.scenario_at(std::int64_t(table));
    if (own.states[table] != State::played || !is_among(scenarios, its_scenario)) {
      continue;
    }
    meetings.clear();
    auto& [sum, count] = scores[its_scenario];
    for (std::size_t at = starts_[table]; at < starts_[table + 1]; ++at) {
      meetings.push_back({opponents_[at], own.scores[at], first.scores[at]});
      sum += own.scores[at];
      ++count;
    }
    figures.matches += std::ssize(meetings) + 1;
    if (first.states[table] == State::played) {
      paired.add_table(its_scenario, meetings, double(meetings.size() + 1));
    }
  }
  for (std::size_t at = 0; at < own.forfeits.size(); ++at) {
    if (is_among(scenarios, at)) {
      figures.forfeits += own.forfeits[at];
    }
  }
  if (!scores.empty()) {
    double sum_of_means = 0;
    for (const auto& [its_scenario, there] : scores) {
      sum_of_means += there.sum / there.count;
    }
    figures.score = sum_of_means / double(scores.size());
    figures.margin = is_margin(objective_) ? compare_margins(own, nullptr, scenarios).size : NAN;
  }
  if (paired.tables() == 0) {
    return figures;
  }
  if (candidate == 0) {
    figures.gain = Gain();
  } else {
    figures.gain = is_margin(objective_) ? compare_margins(own, &first, scenarios)
                                         : gain_of(paired.advantage());
  }
  return figures;
}

Scheduler::Status SweepScheduler::status() const {
  Table table{{{"bot"}, {"score", 3}, {"margin", 3}}};
  for (std::size_t at = 0; at < candidates_.size(); ++at) {
    table.rows.push_back({pool_.setup().entrants[index(entrants_[at])].name,
                          candidates_[at].score_sum / double(candidates_[at].tables),
                          candidates_[at].margin_sum / double(candidates_[at].tables)});
  }
  if (!is_margin(objective_)) {
    erase_column(table, "margin");
  }
  return {{}, aligned_lines(table)};
}

std::vector<CurvePoint> SweepScheduler::curves() const {
  std::vector<CurvePoint> points;
  for (std::size_t at = 0; at < candidates_.size(); ++at) {
    const std::optional<Gain> gain = at > 0 ? figures(at, {}).gain : Gain();
    if (gain) {
      points.push_back({sweep_chart_title(objective_),
                        std::string(series_by_bound[static_cast<std::size_t>(gain->bound)]),
                        double(at), gain->size, gain->error,
                        pool_.setup().entrants[index(entrants_[at])].name});
    }
  }
  return points;
}

ChartedSweep sweep_in(std::span<const CurvePoint> curves) {
  ChartedSweep sweep{curves.empty() ? Objective::score : objective_of_chart(curves.front().chart)};
  for (const CurvePoint& point : curves) {
    const auto bound = static_cast<Bound>(find_keyword(point.series, series_by_bound).value_or(0));
    sweep.gains.emplace_back(point.label, Gain{point.y, point.error, bound});
  }
  return sweep;
}

}  // namespace snakeladder
