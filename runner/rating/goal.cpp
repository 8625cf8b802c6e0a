#include "runner/rating/goal.hpp"

#include "runner/rating/estimate.hpp"

namespace snakeladder {
namespace {

constexpr std::size_t draws_for_a_verdict = 2000;
// From one check to the next, the matches grow by a share between these two.
constexpr double least_growth = 0.01;
constexpr double most_growth = 0.5;

}  // namespace

double error_for_goal(std::int64_t matches, double error_in_tier) {
  const double among_equals = 2 * normal_95 * elo_per_strength / std::sqrt(double(matches));
  return std::max(among_equals, error_in_tier);
}

GoalTracker::GoalTracker(const Goal& goal, Matchmaker& matchmaker)
    : goal_(goal), matchmaker_(matchmaker) {
  if (goal.best) {
    matchmaker.aim_for(*goal.best);
  }
}

bool GoalTracker::check_is_due() const {
  const std::int64_t matches = matchmaker_.ratings().matches();
  const bool may_be_met =
      goal_.best && matchmaker_.claim_is_settled() && errors_are_small() &&
      double(matches - checked_at_) > double(checked_at_ - begun_at_) * least_growth;
  return goal_.is_set() && (matches >= next_check_ || may_be_met);
}

bool GoalTracker::check(std::span<const Figures> figures, double dispersion) {
  matchmaker_.set_dispersion(dispersion);
  least_sure_ = std::ranges::max(figures, {}, &Figures::error);
  const bool all_rated = std::isfinite(least_sure_.error);
  const bool by_error = !errors_are_small() && all_rated;
  for (const auto& [entrant, error] : figures) {
    matchmaker_.set_urgency(
        entrant, by_error ? std::optional(std::pow(error / least_sure_.error, 4)) : std::nullopt);
  }
  matchmaker_.refit(draws_for_a_verdict);

  // Errors shrink with the root of the matches, and faster at first. So the next check comes half
  // way to where the root would meet the goal.
  const double forecast =
      errors_are_small() ? most_growth : (std::pow(least_sure_.error / *goal_.error, 2) - 1) / 2;
  checked_at_ = matchmaker_.ratings().matches();
  begun_at_ = all_rated ? begun_at_ : checked_at_;
  basis_ = double(checked_at_ - begun_at_);
  if (by_error) {
    basis_ = std::min(basis_, matchmaker_.matches_if_all_were_like(least_sure_.entrant));
  }
  const double stretch = basis_ * std::clamp(forecast, least_growth, most_growth);
  next_check_ =
      checked_at_ + std::max(std::llround(stretch), all_rated ? 1LL : 2 * std::ssize(figures));
  return all_rated && errors_are_small() && (!goal_.best || matchmaker_.claim_is_settled());
}

std::optional<double> GoalTracker::matches_left() const {
  const auto matches = static_cast<double>(matchmaker_.ratings().matches() - begun_at_);
  double needed = matches;
  if (!errors_are_small()) {
    needed = double(checked_at_ - begun_at_) +
             basis_ * (std::pow(least_sure_.error / *goal_.error, 2) - 1);
  }
  if (goal_.best) {
    // Matches go to the few bots in doubt, so their errors shrink faster than by the root.
    needed = std::max(needed, matches / std::pow(matchmaker_.doubt().shrinking_needed, 1.5));
    needed = std::max(needed, matches + double(matchmaker_.matches_to_test_leaders()));
  }
  return std::isfinite(needed) && matches > 0 ? std::optional(std::max(0.0, needed - matches))
                                              : std::nullopt;
}

}  // namespace snakeladder
