#include "runner/analysis/look_back.hpp"

#include <map>
#include <numbers>
#include <numeric>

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

// A rating's error is against a mean that may include the bot itself. This gives the error against
// the rest of that mean, which is what a new version is compared with.
double error_against_others(const Standing& bot, const Ranking& ranking) {
  const std::span<const std::size_t> members = ranking.centre.members();
  const auto count = double(members.size());
  const bool is_part = count > 1 && std::ranges::binary_search(members, index(bot.entrant.id));
  return is_part ? bot.error * count / (count - 1) : bot.error;
}

// A version's present rating rests on its earlier matches too, so the two are not independent: the
// variance of the change is what the rating has lost since. Both errors are estimates, so their
// difference is kept above what the new matches alone would make it.
double squared_error_of_change(const Standing& then, const Ranking& ranking_then,
                               const Standing& now, const Ranking& ranking_now) {
  if (then.entrant.id != now.entrant.id || then.bound != Bound::none || now.bound != Bound::none) {
    // rating_to_compare has already allowed for the distance to an earlier bound.
    const double earlier = then.bound == Bound::none ? error_against_others(then, ranking_then) : 0;
    return std::pow(earlier, 2) + std::pow(error_against_others(now, ranking_now), 2);
  }
  const double earlier = then.error * then.error;
  const double present = now.error * now.error;
  const double share_of_new_matches =
      1 - double(then.matches) / double(std::max<std::int64_t>(now.matches, 1));
  return std::max(earlier - present, earlier * share_of_new_matches);
}

// The shift of the scale is a median, which has about pi / 2 times the variance of a mean. The
// errors are against a mean, so they lack the difference.
double squared_error_of_shift(std::span<const double> squared_errors) {
  const auto bots = double(std::max<std::size_t>(squared_errors.size(), 1));
  return (std::numbers::pi / 2 - 1) * std::reduce(squared_errors.begin(), squared_errors.end()) /
         (bots * bots);
}

// Two fits of the same results differ by less than this many Elo.
constexpr double least_change = 0.5;

// A bot with a bound may be any distance beyond it, so only a change towards that side is known.
bool passes_its_error(const Standing& bot) {
  const double change = bot.elo - bot.before.value().elo;
  const double needed = std::max(bot.before->change_error, least_change);
  return (change > needed && bot.bound != Bound::upper) ||
         (change < -needed && bot.bound != Bound::lower);
}

}  // namespace

Ranking rank_as_played(const Results& results, RankOptions options) {
  options.lists_last_played = true;
  options.scope = Intervals::Scope::ratings;
  return rank(results, options);
}

void look_back(Ranking& ranking, const Database& database, const RankOptions& options,
               std::int64_t until_ms) {
  ranking.looks_back = true;
  ranking.news = news_since(database, until_ms);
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
    if (bot.is_rated()) {
      by_version[bot.entrant.id] = &bot;
      if (bot.entrant.listed) {
        by_name[bot.entrant.name] = &bot;
      }
    }
  }
  const double shift = shift_of_scale(ranking, earlier);
  std::vector<double> of_unchanged_versions;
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
    const double squared_error = squared_error_of_change(*then, earlier, bot, ranking);
    bot.before = {then->rank, only_drifted ? bot.elo : rating_to_compare(*then, shift, bot.elo),
                  std::sqrt(squared_error)};
    if (then->entrant.id == bot.entrant.id &&
        std::ranges::binary_search(earlier.centre.members(), index(bot.entrant.id))) {
      of_unchanged_versions.push_back(squared_error);
    }
  }
  const double shift_error = std::sqrt(squared_error_of_shift(of_unchanged_versions));
  for (Standing& bot : ranking.standings) {
    if (bot.before && bot.is_rated()) {
      bot.before->change_error = std::hypot(bot.before->change_error, shift_error);
      bot.before->has_moved = passes_its_error(bot);
    }
  }
}

}  // namespace snakeladder
