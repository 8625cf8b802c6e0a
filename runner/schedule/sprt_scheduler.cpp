#include "runner/schedule/sprt_scheduler.hpp"

#include "runner/base/strings.hpp"

namespace snakeladder {

SprtScheduler::SprtScheduler(const Hypotheses& hypotheses, const OpponentPool& pool,
                             Entrants candidates)
    : hypotheses_(hypotheses),
      pool_(pool),
      candidates_(std::move(candidates)),
      results_(pool, false) {
  const OpponentPool::Setup& setup = pool.setup();
  tally_.new_bot = setup.entrants[index(candidates_.front())];
  tally_.old_bot =
      setup.entrants[index(results_.sides_meet() ? setup.opponents.front() : candidates_.back())];
  if (results_.sides_meet() && setup.scenarios.front().players == 2) {
    tally_.counts.emplace();
  }
}

std::variant<Group, Wait, Done> SprtScheduler::next() {
  if (is_decided()) {
    return Done();
  }
  const std::int64_t sides = std::ssize(candidates_);
  const std::int64_t number = std::max(next_group_, results_.taken() * sides);
  next_group_ = number + 1;
  Group group = pool_.group(number / sides, number % sides, candidates_[number % sides]);
  // A duel's seed is made from both names, unlike a pool's. Stored tests go on with these seeds.
  if (tally_.counts) {
    const OpponentPool::Setup& setup = pool_.setup();
    group.seed = group_seed(setup.seed, sprt_kind, setup.scenarios.front(), group.round,
                            group.seats, setup.entrants);
  }
  return group;
}

void SprtScheduler::on_result(const GroupResult& result) {
  if (is_decided()) {
    return;
  }
  results_.add(result);
  while (!is_decided()) {
    const auto table = results_.take();
    if (!table) {
      break;
    }
    count(*table);
    // The points lie ever further apart, so that a test of any length has a few hundred.
    if (tally_.matches > path_.back().first + path_.back().first / 50) {
      path_.emplace_back(tally_.matches, tally().log_likelihood_ratio);
    }
  }
}

void SprtScheduler::count(const TableResults::Outcome& table) {
  constexpr std::size_t losses_named = 5;
  tally_.matches += table.matches;
  tally_.forfeits += table.forfeits;
  tally_.losses.insert(tally_.losses.end(), table.losses.begin(), table.losses.end());
  tally_.losses.resize(std::min(tally_.losses.size(), losses_named));
  if (tally_.counts) {
    ++(*tally_.counts)[std::lround(4 * table.meetings.front().candidate)];
    tally_.verdict = verdict_on(*tally_.counts, hypotheses_);
    return;
  }
  scores_.add_table(table.scenario, table.meetings, double(table.matches) / 2);
  // A judgement reads all tables, so in a long test they come less often.
  if (scores_.tables() >= next_judgement_) {
    next_judgement_ = scores_.tables() + scores_.tables() / 100;
    tally_.verdict = hypotheses_.verdict_at(results_.log_likelihood_ratio_in(scores_, hypotheses_));
  }
}

SprtTally SprtScheduler::tally() const {
  SprtTally tally = tally_;
  tally.log_likelihood_ratio = tally.counts
                                   ? log_likelihood_ratio(*tally.counts, hypotheses_)
                                   : results_.log_likelihood_ratio_in(scores_, hypotheses_);
  tally.advantage = tally.counts ? advantage_of(*tally.counts) : results_.advantage_in(scores_);
  return tally;
}

std::vector<CurvePoint> SprtScheduler::curves() const {
  const std::string chart = "Log-likelihood ratio";
  const auto end = static_cast<double>(tally_.matches);
  std::vector<CurvePoint> points;
  for (const auto& [matches, ratio] : path_) {
    points.push_back({chart, "LLR", double(matches), ratio});
  }
  points.push_back({chart, "LLR", end, tally().log_likelihood_ratio});
  for (const double x : {0.0, end}) {
    points.push_back(
        {chart, fmt::format("H1: {} Elo", hypotheses_.elo1), x, hypotheses_.upper_bound()});
    points.push_back(
        {chart, fmt::format("H0: {} Elo", hypotheses_.elo0), x, hypotheses_.lower_bound()});
  }
  return points;
}

Scheduler::Status SprtScheduler::status() const { return {figures_of(tally(), hypotheses_)}; }

std::optional<Hypotheses> hypotheses_in(std::span<const CurvePoint> curves) {
  struct Line {
    std::optional<double> elo;
    double bound = 0;
  };
  std::map<std::string_view, Line> lines;
  for (const CurvePoint& point : curves) {
    // Such a series has a name like "H1: 20 Elo".
    if (const auto words = split(point.series, ' '); words.size() == 3) {
      lines[words[0]] = {parse_number(words[1]), point.y};
    }
  }
  const Line h0 = lines["H0:"];
  const Line h1 = lines["H1:"];
  if (!h0.elo || !h1.elo) {
    return std::nullopt;
  }
  return Hypotheses::with_bounds(*h0.elo, *h1.elo, h0.bound, h1.bound);
}

}  // namespace snakeladder
