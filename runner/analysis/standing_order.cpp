#include "runner/analysis/standing_order.hpp"

#include <tuple>

#include "runner/base/parallel.hpp"

namespace snakeladder {
namespace {

// Ratings that differ by less are equal: the fit is not more exact.
constexpr double rounding_in_elo = 1e-6;

// A gap to or from a bot with a bound may be any amount wider, unless the two share their tier.
Bound bound_of_lead(const Standing& bot, const Standing& next, const Tiers& tiers) {
  if ((bot.bound == Bound::none && next.bound == Bound::none) ||
      tiers.of(index(bot.entrant.id)) == tiers.of(index(next.entrant.id))) {
    return Bound::none;
  }
  return bot.elo + rounding_in_elo >= next.elo ? Bound::lower : Bound::upper;
}

}  // namespace

bool is_ranked(const Standing& bot) {
  return bot.matches > 0 || (bot.place && bot.place->points > 0);
}

void put_in_order(std::vector<Standing>& bots) {
  const auto precedence = [](const Standing& bot) {
    const ContestStandings::Achievement place =
        bot.place.value_or(ContestStandings::Achievement{-1});
    return std::tuple(!is_ranked(bot), !bot.entrant.disqualified.empty(), bot.provisional,
                      is_ranked(bot) ? -place.points : 0, is_ranked(bot) ? -place.tiebreak : 0);
  };
  std::ranges::sort(bots, {}, [&](const Standing& bot) {
    return std::pair(precedence(bot), is_ranked(bot) ? -bot.elo : 0);
  });
  const auto differ = [&](const Standing& one, const Standing& next) {
    return precedence(one) != precedence(next) ||
           (is_ranked(one) && one.elo - next.elo > rounding_in_elo);
  };
  // Each turn takes a run of equal bots.
  for (auto first = bots.begin(); first != bots.end();) {
    const auto last = std::adjacent_find(first, bots.end(), differ);
    const std::span equals(first, last == bots.end() ? last : last + 1);
    std::ranges::sort(equals, {}, [](const Standing& bot) {
      return std::tie(bot.entrant.name, bot.entrant.version);
    });
    const bool shares_place_in_contest =
        first->place && first != bots.begin() && precedence(*first) == precedence(first[-1]);
    const std::int64_t rank = shares_place_in_contest ? first[-1].rank : first - bots.begin() + 1;
    for (Standing& bot : equals) {
      bot.rank = is_ranked(bot) ? rank : 0;
    }
    first += std::ssize(equals);
  }
}

void add_ranges_and_leads(Ranking& ranking, const Intervals& intervals) {
  std::vector<Standing>& bots = ranking.standings;
  std::vector<std::size_t> ranked;
  std::size_t established = 0;
  for (const Standing& bot : bots) {
    if (is_ranked(bot)) {
      ranked.push_back(index(bot.entrant.id));
      established += bot.provisional ? 0 : 1;
    }
  }
  for_each_in_parallel(ranked.size(), [&](std::size_t at) {
    Standing& bot = bots[at];
    const auto rivals = std::span(ranked).first(bot.provisional ? ranked.size() : established);
    const RankRange range = rank_range(ranked[at], rivals, ranking.fit, intervals);
    bot.range = {std::min(range.best, bot.rank), std::max(range.worst, bot.rank)};
    if (at + 1 < ranked.size()) {
      const Standing& next = bots[at + 1];
      bot.lead = {bot.elo - next.elo, intervals.gap_error(ranked[at], ranked[at + 1]),
                  bound_of_lead(bot, next, ranking.centre.tiers())};
    }
  });
}

// No claim holds for an order that is not that of the strengths, as a contest's may not be.
double doubt_about_order(const BestBots& claim, const Ranking& ranking, const PairTotals& totals) {
  constexpr std::size_t draws = 4000;
  std::vector<std::size_t> order;
  for (const Standing& bot : ranking.standings) {
    if (is_ranked(bot)) {
      order.push_back(index(bot.entrant.id));
    }
  }
  const auto leads = [&](std::size_t one, std::size_t other) {
    return ranking.elos[one] > ranking.elos[other] + rounding_in_elo;
  };
  if (order.size() <= claim.count || !std::ranges::is_sorted(order, leads)) {
    return 1;
  }
  const Information information(totals, ranking.fit.strengths, ranking.fit.penalty());
  Random random(1);
  return doubt_about(claim, order, ranking.fit, information, ranking.dispersion, draws, random)
      .share;
}

}  // namespace snakeladder
