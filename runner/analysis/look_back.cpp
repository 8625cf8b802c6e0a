#include "runner/analysis/look_back.hpp"

#include "runner/analysis/ranker.hpp"
#include "runner/base/strings.hpp"

namespace snakeladder {
namespace {

// The zero of a ranking moves whenever a bot joins, leaves or changes. This gives what must be
// added to the earlier ratings to put them on the present scale: the median change of the versions
// that made the earlier zero. They are all still in the fit, and none of them has truly changed.
double shift_of_scale(const Ranking& ranking, const Ranking& earlier) {
  std::vector<double> changes;
  for (const std::size_t bot : earlier.centre.members()) {
    if (bot < ranking.played.size() && ranking.played[bot] > 0) {
      changes.push_back(ranking.elos[bot] - earlier.elos[bot]);
    }
  }
  if (changes.empty()) {
    return 0;
  }
  std::ranges::sort(changes);
  return (changes[changes.size() / 2] + changes[(changes.size() - 1) / 2]) / 2;
}

// Of the ratings that a bound allows, this gives the one that is nearest to `elo_now`. So a change
// from a bound is only as large as is known.
double rating_to_compare(const Standing& then, double shift, double elo_now) {
  switch (then.bound) {
    case Bound::lower: return std::max(then.elo + shift - then.error, elo_now);
    case Bound::upper: return std::min(then.elo + shift + then.error, elo_now);
    case Bound::none: break;
  }
  return then.elo + shift;
}

}  // namespace

Ranking rank_as_played(const Results& results, RankOptions options) {
  options.lists_last_played = true;
  Ranker ranker(results, options);
  results.for_each_match([&](const Results::Match& match) { ranker.count(match); });
  ranker.fit();
  // Errors are slow to work out, and only a bound needs one. A quick refit goes without.
  const auto has_bound = [](const Standing& bot) { return bot.bound != Bound::none; };
  if (options.earlier_fit != nullptr ||
      std::ranges::none_of(ranker.ranking().standings, has_bound)) {
    return ranker.ranking();
  }
  results.for_each_match([&](const Results::Match& match) { ranker.weigh(match); });
  return ranker.finish();
}

void look_back(Ranking& ranking, const Database& database, const RankOptions& options,
               std::int64_t until_ms) {
  ranking.looks_back = true;
  const std::string when = describe_time(until_ms / 1000);
  Ranking earlier;
  try {
    earlier = rank_as_played(results_in(database, options.rank_by, until_ms), options);
  } catch (const std::invalid_argument& why_not) {
    ranking.notes.push_back(fmt::format("there is no ranking for {}: {}", when, why_not.what()));
    return;
  }
  if (earlier.matches == 0) {
    ranking.notes.push_back(fmt::format("no match had been played by {}", when));
  }
  if (std::ranges::count(database.calls(), 0, &Call::started_ms) != 0) {
    ranking.notes.emplace_back("matches from release 1.0 have no time, and count as earlier");
  }
  compare_with(ranking, earlier);
}

void compare_with(Ranking& ranking, const Ranking& earlier) {
  std::map<EntrantId, const Standing*> by_version;
  std::map<std::string_view, const Standing*> by_name;
  for (const Standing& bot : earlier.standings) {
    if (bot.rank > 0) {
      by_version[bot.entrant.id] = &bot;
      if (bot.entrant.listed) {
        by_name[bot.entrant.name] = &bot;
      }
    }
  }
  const double shift = shift_of_scale(ranking, earlier);
  for (Standing& bot : ranking.standings) {
    const Standing* then =
        bot.entrant.listed ? by_name[bot.entrant.name] : by_version[bot.entrant.id];
    if (then == nullptr) {
      bot.before.reset();
      continue;
    }
    // The rating of a bot that goes on winning or losing everything drifts outwards for ever,
    // although nothing about the bot has changed.
    const bool only_drifted =
        then->entrant.id == bot.entrant.id && bot.bound != Bound::none && then->bound == bot.bound;
    bot.before = {then->rank, only_drifted ? bot.elo : rating_to_compare(*then, shift, bot.elo)};
  }
}

}  // namespace snakeladder
