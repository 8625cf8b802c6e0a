#include "runner/schedule/sprt_scheduler.hpp"

#include <fmt/format.h>

#include "runner/rating/pair_totals.hpp"
#include "runner/schedule/plan.hpp"

namespace snakeladder {

std::variant<Group, Wait, Done> SprtScheduler::next() {
  if (is_decided()) {
    return Done();
  }
  const std::int64_t round = std::max(next_to_play_, next_to_count_);
  next_to_play_ = round + 1;
  return Group{GroupId{round},
               {},
               round,
               group_seed(seed_, sprt_kind, {}, round, bots_, entrants_),
               {bots_.begin(), bots_.end()}};
}

void SprtScheduler::on_result(const GroupResult& result) {
  constexpr std::size_t losses_named = 5;
  if (is_decided() || result.matches.size() < bots_.size()) {
    return;
  }
  for (const MatchRecord& match : result.matches) {
    const std::size_t own = match.seats[0].entrant == bots_[0] ? 0 : 1;
    const double score = score_against(match.seats[own].place, match.seats[1 - own].place);
    uncounted_[number(result.group.id)].push_back({match.id, static_cast<int>(2 * score)});
  }
  for (; !is_decided() && uncounted_.contains(next_to_count_); ++next_to_count_) {
    int sum = 0;
    const auto group = uncounted_.extract(next_to_count_);
    for (const auto& [id, half_points] : group.mapped()) {
      sum += half_points;
      if (half_points == 0 && tally_.losses.size() < losses_named) {
        tally_.losses.push_back(id);
      }
    }
    ++tally_.counts[sum];
    tally_.verdict = verdict_on(tally_.counts, hypotheses_);
  }
}

Scheduler::Status SprtScheduler::status() const { return {describe(tally_.counts, hypotheses_)}; }

std::string describe(const PairCounts& counts, const Hypotheses& hypotheses) {
  const Advantage advantage = advantage_of(counts);
  return fmt::format("LLR {:.2f} ({:.2f}, {:.2f}), Elo {:.1f} +- {:.1f}, LOS {:.1f}%",
                     log_likelihood_ratio(counts, hypotheses), hypotheses.lower_bound(),
                     hypotheses.upper_bound(), advantage.elo, advantage.error,
                     100 * advantage.likelihood_of_superiority);
}

}  // namespace snakeladder
