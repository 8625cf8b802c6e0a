#include "runner/web/history.hpp"

#include <algorithm>
#include <map>
#include <numeric>

#include "runner/rating/scenario_totals.hpp"

namespace snakeladder {
namespace {

// A quick ladder stores too few points for a line.
constexpr std::size_t fewest_stored_points = 16;
constexpr std::size_t most_stored_points = 60;
constexpr double unknown = std::numeric_limits<double>::quiet_NaN();

// Each point had its own centre. This puts the mean of its bots where the ranking has it, so that
// lines do not jump when a bot comes or goes. Bots with a bound drift outwards as they play, so
// they are used only if there are no others.
void align(std::vector<double>& elos, std::span<const EntrantId> shown, const Ranking& ranking) {
  std::vector<double> shifts;
  std::vector<double> shifts_with_bound;
  for (std::size_t bot = 0; bot < elos.size(); ++bot) {
    const std::size_t entrant = index(shown[bot]);
    if (!std::isnan(elos[bot])) {
      (ranking.centre.bound(entrant) == Bound::none ? shifts : shifts_with_bound)
          .push_back(ranking.elos[entrant] - elos[bot]);
    }
  }
  const std::vector<double>& used = shifts.empty() ? shifts_with_bound : shifts;
  const double shift = std::reduce(used.begin(), used.end()) / static_cast<double>(used.size());
  for (double& elo : elos) {
    elo += shift;
  }
}

// Thins out the stored points, but keeps those at which a version comes or goes.
History stored_history(const Database& database, const Ranking& ranking,
                       std::span<const EntrantId> shown) {
  std::map<std::int64_t, std::vector<double>> points;
  std::map<EntrantId, std::size_t> columns;
  for (const EntrantId entrant : shown) {
    columns.emplace(entrant, columns.size());
  }
  for (const RatingPoint& point : database.rating_history()) {
    if (const auto column = columns.find(point.entrant);
        column != columns.end() && point.matches < ranking.matches) {
      points.try_emplace(point.matches, shown.size(), unknown).first->second[column->second] =
          point.elo;
    }
  }
  const auto same_bots = [](const std::vector<double>& one, const std::vector<double>& other) {
    return std::ranges::equal(one, other,
                              [](double a, double b) { return std::isnan(a) == std::isnan(b); });
  };
  History history;
  const std::int64_t least_gap = ranking.matches / std::int64_t{most_stored_points};
  for (auto point = points.begin(); point != points.end(); ++point) {
    const auto next = std::next(point);
    const bool is_turn = history.matches.size() < 2 * most_stored_points && !history.elos.empty() &&
                         (next == points.end() || !same_bots(point->second, next->second) ||
                          !same_bots(point->second, history.elos.back()));
    if (history.matches.empty() || point->first > history.matches.back() + least_gap || is_turn) {
      history.matches.push_back(point->first);
      history.elos.push_back(point->second);
    }
  }
  return history;
}

// A run numbers one scenario's matches after another's, but plays them round by round.
void for_each_in_order_of_play(const Database& database, const MatchRanges& ranges,
                               const Results::Visitor& visit) {
  struct Held {
    std::pair<CallId, std::int64_t> call_and_round;
    std::int64_t group;
    std::size_t scenario;
    std::vector<Results::Seat> seats;
  };
  std::vector<Held> all;
  database.for_each_match_in(ranges, Database::Detail::places, [&](const MatchRecord& match) {
    std::vector<Results::Seat> seats;
    const Results::Match result = result_of(match, std::nullopt, seats);
    all.push_back({{match.call, match.round}, result.group, result.scenario, std::move(seats)});
  });
  std::ranges::stable_sort(all, {}, &Held::call_and_round);
  for (const Held& match : all) {
    visit({match.group, match.scenario, match.seats});
  }
}

History fitted_history(const Database& database, const Ranking& ranking,
                       std::span<const EntrantId> shown, const RankOptions& options) {
  // A fit costs in proportion to the pairs of bots.
  const std::int64_t points = ranking.elos.size() > 500 ? 8 : 30;
  const std::int64_t gap = std::max(ranking.matches / points, std::ssize(ranking.elos) + 1);
  const Prior prior{ranking.fit.prior_deviation > 0 ? ranking.fit.prior_deviation
                                                    : Prior().deviation};
  History history;
  ScenarioTotals totals(ranking.elos.size());
  std::vector<bool> has_played(ranking.elos.size());
  Fit fit;
  std::int64_t matches = 0;
  std::vector<Placing> placings;
  const Results results = results_in(database, std::nullopt);
  const Counting counting = results.counting_for(options.scenarios, options.excluded);
  const auto add = [&](const Results::Match& match) {
    if (!counts(counting, match)) {
      return;
    }
    placings.clear();
    for (const Results::Seat& seat : match.seats) {
      placings.push_back(seat.placing);
      has_played[seat.placing.entrant] = true;
    }
    totals.add(match.scenario, placings);
    ++matches;
    if (matches % gap != 0 || matches + gap / 2 > ranking.matches) {
      return;
    }
    fit = fit_strengths(totals.sum(), prior, fit.strengths);
    history.matches.push_back(matches);
    std::vector<double>& elos = history.elos.emplace_back();
    for (const EntrantId entrant : shown) {
      elos.push_back(has_played[index(entrant)] ? fit.strengths[index(entrant)] * elo_per_strength
                                                : unknown);
    }
  };
  if (results.scenarios.size() - counting.scenarios_left_out.size() > 1) {
    for_each_in_order_of_play(database, counting.ranges, add);
  } else {
    results.for_each_match(add);
  }
  return history;
}

}  // namespace

History rating_history(const Database& database, const Ranking& ranking,
                       std::span<const EntrantId> shown, const RankOptions& options) {
  History history = stored_history(database, ranking, shown);
  // A ladder's own ratings were of all matches, so they do not fit a ranking that leaves some out.
  if (history.matches.size() < fewest_stored_points ||
      ranking.matches != database.count_matches()) {
    history = fitted_history(database, ranking, shown, options);
  }
  for (std::vector<double>& elos : history.elos) {
    align(elos, shown, ranking);
  }
  history.matches.push_back(ranking.matches);
  std::vector<double>& last = history.elos.emplace_back();
  for (const EntrantId entrant : shown) {
    last.push_back(ranking.elos[index(entrant)]);
  }
  return history;
}

}  // namespace snakeladder
