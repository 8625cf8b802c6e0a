#include "runner/rating/paired_scores.hpp"

#include <algorithm>
#include <cmath>

#include "runner/rating/estimate.hpp"
#include "runner/rating/fit.hpp"

namespace snakeladder {

void PairedScores::add_table(std::size_t scenario, std::span<const Meeting> meetings,
                             double matches) {
  one_match_ = std::max(one_match_, 1 / matches);
  sums_.resize(std::max(sums_.size(), scenario + 1));
  scenario_tables_.resize(sums_.size());
  ++scenario_tables_[scenario];
  tables_.push_back(
      {static_cast<std::uint32_t>(scenario), static_cast<std::uint32_t>(meetings.size())});
  for (const Meeting& meeting : meetings) {
    meetings_.push_back(meeting);
    sums_[scenario].resize(std::max<std::size_t>(sums_[scenario].size(), meeting.opponent + 1));
    OpponentSums& sums = sums_[scenario][meeting.opponent];
    sums = {sums.tables + 1, sums.candidate + meeting.candidate, sums.baseline + meeting.baseline};
  }
}

PairedScores::Balance PairedScores::balance_at(double strength) const {
  const double up = std::exp(strength / 2);
  const double down = 1 / up;
  const double mean_tables =
      double(tables()) / double(std::ssize(sums_) - std::ranges::count(scenario_tables_, 0));
  Balance balance;
  const Meeting* meeting = meetings_.data();
  for (const auto [scenario, size] : tables_) {
    const double weight = mean_tables / scenario_tables_[scenario] / size;
    double pull = 0;
    for (const Meeting* end = meeting + size; meeting != end; ++meeting) {
      const OpponentSums& sums = sums_[scenario][meeting->opponent];
      const double candidate = sums.candidate / sums.tables;
      const double baseline = sums.baseline / sums.tables;
      const double only_candidate = down * candidate * (1 - baseline);
      const double only_baseline = up * baseline * (1 - candidate);
      balance.candidate += weight * only_candidate;
      balance.baseline += weight * only_baseline;
      // This is what the meeting adds to the difference, to first order.
      pull += weight * (only_candidate - only_baseline +
                        (meeting->candidate - candidate) * (down * (1 - baseline) + up * baseline) -
                        (meeting->baseline - baseline) * (down * candidate + up * (1 - candidate)));
    }
    balance.variance += pull * pull;
  }
  return balance;
}

Advantage PairedScores::advantage() const {
  if (tables_.empty()) {
    return {};
  }
  // Half a match is added each way, which keeps a sweep finite and equal scores unsure.
  const double half_match = one_match_ / 4;
  const Balance even = balance_at(0);
  const double strength = std::log((even.candidate + half_match) / (even.baseline + half_match));
  const Balance at_lead = balance_at(strength);
  const double slope = std::sqrt((even.candidate + half_match) * (even.baseline + half_match));
  const auto count = static_cast<double>(std::max<std::int64_t>(tables(), 2));
  // Near a sweep the few results that went the other way decide it, like counts of rare events.
  const double fewer = std::min(even.candidate, even.baseline) + half_match;
  const double least = 4 * half_match * half_match * (1 / (fewer * fewer) + 2 / (slope * slope));
  const double deviation =
      std::sqrt(at_lead.variance * count / (count - 1) / (slope * slope) + least);
  const Bound bound = bound_after(even.candidate > 0, even.baseline > 0);
  double error = student_95(tables() - 1) * deviation;
  if (bound != Bound::none) {
    error = std::abs(strength) - least_lead_after(std::max(even.candidate, even.baseline));
  }
  return {elo_per_strength * strength, elo_per_strength * error,
          std::erfc(-strength / deviation / std::numbers::sqrt2) / 2, bound};
}

// The ratio comes from the score test half way between the hypotheses. The variance of one more
// match keeps a few tables that happen to agree from deciding it.
//
// A test ends past its bound, by 0.583 of a step's deviation on average (Siegmund). Large tables
// take long steps, and would err far less often than asked, so the ratio is stretched by as much.
double PairedScores::log_likelihood_ratio(const Hypotheses& hypotheses) const {
  if (tables_.empty()) {
    return 0;
  }
  const Balance balance = balance_at((hypotheses.elo0 + hypotheses.elo1) / 2 / elo_per_strength);
  const double variance = balance.variance + one_match_ * one_match_;
  const double slope = (hypotheses.elo1 - hypotheses.elo0) / elo_per_strength *
                       (balance.candidate + balance.baseline) / 2;
  const double ratio = slope * (balance.candidate - balance.baseline) / variance;
  const double step = slope / std::sqrt(variance * static_cast<double>(tables()));
  const double bound = ratio > 0 ? hypotheses.upper_bound() : -hypotheses.lower_bound();
  return ratio / (1 - std::min(0.583 * step / bound, 0.11));
}

}  // namespace snakeladder
