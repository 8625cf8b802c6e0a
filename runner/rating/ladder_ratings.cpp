#include "runner/rating/ladder_ratings.hpp"

namespace snakeladder {

void LadderRatings::grow(std::size_t entrants) {
  totals_.grow(entrants);
  fit_.strengths.resize(std::max(entrants, ratings_.size()));
  ratings_.resize(fit_.strengths.size(), {.information = fit_.penalty()});
}

void LadderRatings::observe(GroupPlacings group, std::size_t scenario) {
  // Only a ratio of the two scatters is needed, so one pair of each group is sample enough.
  if (const std::span<const Placing> first = group.front(); has_rivals(first)) {
    const Placing& rival = *std::ranges::find_if(
        first, [&](const Placing& one) { return one.entrant != first[0].entrant; });
    const double odds = ratings_[first[0].entrant].odds;
    const double other_odds = ratings_[rival.entrant].odds;
    const double weight = pair_weight(first.size());
    double surprise = 0;
    for (const std::vector<Placing>& match : group) {
      const auto place_of = [&](const Placing& bot) {
        const auto found = std::ranges::find(match, bot.entrant, &Placing::entrant);
        return found != match.end() ? found->place : 0;
      };
      surprise += weight *
                  (score_against(place_of(first[0]), place_of(rival)) - odds / (odds + other_odds));
      plain_scatter_ += weight * information_between(odds, other_odds);
    }
    scatter_ += surprise * surprise;
  }
  for (const std::vector<Placing>& match : group) {
    totals_.add(scenario, match);
    observe_match(match);
  }
}

void LadderRatings::observe_match(std::span<const Placing> placings) {
  ++matches_;
  for_each_pair(placings, [&](std::size_t first, std::size_t second, double score, double weight) {
    Rating& one = ratings_[first];
    Rating& other = ratings_[second];
    const double surprise = weight * (score - one.odds / (one.odds + other.odds));
    const double gained = weight * information_between(one.odds, other.odds);
    one.information += gained;
    other.information += gained;
    // An upset of a bot that is barely known would otherwise throw it off the scale.
    one.strength += std::clamp(surprise / one.information, -1.0, 1.0);
    other.strength -= std::clamp(surprise / other.information, -1.0, 1.0);
  });
  for (const Placing& placing : placings) {
    Rating& rating = ratings_[placing.entrant];
    rating.odds = odds_of(rating.strength);
    ++rating.matches;
  }
}

Information LadderRatings::refit() {
  // Each fit takes one step towards the prior that `rank` estimates, and fits come often enough to
  // get there.
  double squares = 0;
  double variances = 0;
  std::size_t played = 0;
  for (const Rating& rating : ratings_) {
    if (rating.matches > 0) {
      squares += rating.strength * rating.strength;
      variances += 1 / rating.information;
      ++played;
    }
  }
  const PairTotals& totals = totals_.sum();
  fit_ = fit_strengths(totals, {estimated_deviation(squares, variances, played)}, fit_.strengths);
  tiers_ = Tiers(totals);
  fitted_at_ = matches_;

  Information information(totals, fit_.strengths, fit_.penalty());
  for (std::size_t bot = 0; bot < ratings_.size(); ++bot) {
    const double strength = fit_.strengths[bot];
    ratings_[bot] = {strength, odds_of(strength), information.of(bot), ratings_[bot].matches};
  }
  return information;
}

// This sums the pairs' deviances, which follow a chi-squared law if the model holds. A pair is left
// out if one side's score is too small for that law, both as seen and as expected.
double LadderRatings::misfit() {
  const auto term = [](double seen, double expected) {
    return seen > 0 ? 2 * seen * std::log(seen / expected) : 0;
  };
  double deviance = 0;
  double pairs = 0;
  for (const auto& [first, second, scores] : totals_.sum().pairs()) {
    const double share = scores.weight() / (ratings_[first].odds + ratings_[second].odds);
    const double for_first = share * ratings_[first].odds;
    const double for_second = share * ratings_[second].odds;
    if (std::max(for_first, scores.first) > 2.5 && std::max(for_second, scores.second) > 2.5) {
      deviance += term(scores.first, for_first) + term(scores.second, for_second);
      ++pairs;
    }
  }
  return deviance / (scatter_ / plain_scatter_) / (pairs + 2 * std::sqrt(2 * pairs) + 3);
}

}  // namespace snakeladder
