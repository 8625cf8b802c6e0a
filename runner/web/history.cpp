#include "runner/web/history.hpp"

#include <algorithm>

#include "runner/analysis/exclusion.hpp"
#include "runner/rating/scenario_totals.hpp"

namespace snakeladder {
namespace {

constexpr std::size_t most_stored_points = 60;
constexpr double unknown = std::numeric_limits<double>::quiet_NaN();

// Each point had its own centre. This puts the mean of its bots where the ranking has it, so that
// lines do not jump when a bot comes or goes.
void align(std::vector<double>& elos, const RankedBots& ranked) {
  double shift = 0;
  double known = 0;
  for (std::size_t bot = 0; bot < elos.size(); ++bot) {
    if (!std::isnan(elos[bot])) {
      shift += ranked[bot].elo - elos[bot];
      ++known;
    }
  }
  for (double& elo : elos) {
    elo += shift / known;
  }
}

History stored_history(const Database& database, const Ranking& ranking, const RankedBots& ranked) {
  History history;
  const std::int64_t least_gap = ranking.matches / std::int64_t{most_stored_points};
  for (const RatingPoint& point : database.rating_history()) {
    const bool is_new =
        history.matches.empty() || point.matches > history.matches.back() + least_gap;
    if (is_new && point.matches < ranking.matches) {
      history.matches.push_back(point.matches);
      history.elos.emplace_back(ranked.size(), unknown);
    }
    const auto bot = ranked.find(point.entrant);
    if (bot && !history.matches.empty() && point.matches == history.matches.back()) {
      history.elos.back()[*bot] = point.elo;
    }
  }
  return history;
}

// A run numbers one scenario's matches after another's, but plays them round by round.
void for_each_in_order_of_play(const Database& database, MatchRange range,
                               const Results::Visitor& visit) {
  struct Held {
    std::pair<CallId, std::int64_t> call_and_round;
    std::int64_t group;
    std::size_t scenario;
    std::vector<Results::Seat> seats;
  };
  std::vector<Held> all;
  database.for_each_match(
      Database::Detail::places,
      [&](const MatchRecord& match) {
        std::vector<Results::Seat> seats;
        const Results::Match result = result_of(match, std::nullopt, seats);
        all.push_back({{match.call, match.round}, result.group, result.scenario, std::move(seats)});
      },
      range);
  std::ranges::stable_sort(all, {}, &Held::call_and_round);
  for (const Held& match : all) {
    visit({match.group, match.scenario, match.seats});
  }
}

History fitted_history(const Database& database, const Ranking& ranking, const RankedBots& ranked,
                       const RankOptions& options) {
  // A fit costs in proportion to the pairs of bots.
  const std::int64_t points = ranking.elos.size() > 500 ? 8 : 30;
  const std::int64_t gap = std::max(ranking.matches / points, std::ssize(ranking.elos) + 1);
  const Prior prior{ranking.prior_deviation > 0 ? ranking.prior_deviation : Prior().deviation};
  History history;
  ScenarioTotals totals(ranking.elos.size());
  std::vector<bool> has_played(ranking.elos.size());
  Fit fit;
  std::int64_t matches = 0;
  std::vector<Placing> placings;
  const Results results = results_in(database, std::nullopt);
  const std::vector<bool> wanted = results.scenarios_named(options.scenario);
  Exclusion exclusion(results, options.excluded);
  const auto add = [&](const Results::Match& as_played) {
    const Results::Match match = exclusion.applied_to(as_played);
    if (!wanted[match.scenario] || match.seats.empty()) {
      return;
    }
    placings.clear();
    for (const Results::Seat& seat : match.seats) {
      has_played[placings.emplace_back(seat.placing).entrant] = true;
    }
    totals.add(match.scenario, placings);
    if (++matches % gap != 0 || matches + gap / 2 > ranking.matches) {
      return;
    }
    fit = fit_strengths(totals.sum(), prior, fit.strengths);
    history.matches.push_back(matches);
    std::vector<double>& elos = history.elos.emplace_back();
    for (std::size_t bot = 0; bot < ranked.size(); ++bot) {
      const std::size_t entrant = index(ranked[bot].entrant.id);
      elos.push_back(has_played[entrant] ? fit.strengths[entrant] * elo_per_strength : unknown);
    }
  };
  if (std::ranges::count(wanted, true) > 1) {
    for_each_in_order_of_play(database, results.range, add);
  } else {
    results.for_each_match(add);
  }
  return history;
}

}  // namespace

History rating_history(const Database& database, const Ranking& ranking, const RankedBots& ranked,
                       const RankOptions& options) {
  History history = stored_history(database, ranking, ranked);
  // A ladder's own ratings were of all matches.
  if (history.matches.size() < 4 || ranking.matches != database.count_matches()) {
    history = fitted_history(database, ranking, ranked, options);
  }
  for (std::vector<double>& elos : history.elos) {
    align(elos, ranked);
  }
  history.matches.push_back(ranking.matches);
  std::vector<double>& last = history.elos.emplace_back();
  for (std::size_t bot = 0; bot < ranked.size(); ++bot) {
    last.push_back(ranked[bot].elo);
  }
  return history;
}

}  // namespace snakeladder
