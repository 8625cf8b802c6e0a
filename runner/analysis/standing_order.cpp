#include "runner/analysis/standing_order.hpp"

#include <tuple>

#include "runner/base/parallel.hpp"

namespace snakeladder {
namespace {

// Ratings that differ by less are equal: the fit is not more exact.
constexpr double rounding_in_elo = 1e-6;

// A gap to or from a bot with a bound may be any amount wider, unless the two share their tier.
Bound bound_of_lead(std::size_t bot, std::size_t other, const Ranking& ranking) {
  const Centre& centre = ranking.centre;
  if ((centre.bound(bot) == Bound::none && centre.bound(other) == Bound::none) ||
      centre.tiers().of(bot) == centre.tiers().of(other)) {
    return Bound::none;
  }
  return ranking.elos[bot] + rounding_in_elo >= ranking.elos[other] ? Bound::lower : Bound::upper;
}

Standing::Lead lead_between(std::size_t bot, std::size_t other, const Ranking& ranking,
                            const Intervals& intervals) {
  return {ranking.elos[bot] - ranking.elos[other], intervals.gap_error(bot, other),
          bound_of_lead(bot, other, ranking)};
}

}  // namespace

void put_in_order(std::vector<Standing>& bots) {
  const auto precedence = [](const Standing& bot) {
    const ContestStandings::Achievement place =
        bot.place.value_or(ContestStandings::Achievement{-1});
    return std::tuple(!bot.is_rated(), !bot.entrant.disqualified.empty(), bot.provisional,
                      bot.is_rated() ? -place.points : 0, bot.is_rated() ? -place.tiebreak : 0);
  };
  std::ranges::sort(bots, {}, [&](const Standing& bot) {
    return std::pair(precedence(bot), bot.is_rated() ? -bot.elo : 0);
  });
  const auto differ = [&](const Standing& one, const Standing& next) {
    return precedence(one) != precedence(next) ||
           (one.is_rated() && one.elo - next.elo > rounding_in_elo);
  };
  std::int64_t placed = 0;
  std::int64_t rank = 0;
  // Each turn takes a run of equal bots.
  for (auto first = bots.begin(); first != bots.end();) {
    const auto last = std::adjacent_find(first, bots.end(), differ);
    const std::span equals(first, last == bots.end() ? last : last + 1);
    std::ranges::sort(equals, {}, [](const Standing& bot) {
      return std::tie(bot.entrant.name, bot.entrant.version);
    });
    const bool shares_place_in_contest =
        first->place && first != bots.begin() && precedence(*first) == precedence(first[-1]);
    rank = shares_place_in_contest ? rank : placed + 1;
    for (Standing& bot : equals) {
      bot.rank = bot.is_rated() && !bot.entrant.is_reference ? rank : 0;
      placed += bot.rank > 0 ? 1 : 0;
    }
    first += std::ssize(equals);
  }
}

void add_ranges_and_leads(Ranking& ranking, const Intervals& intervals) {
  std::vector<Standing*> bots;
  std::vector<std::size_t> ranked;
  std::size_t established = 0;
  for (Standing& bot : ranking.standings) {
    if (bot.rank > 0) {
      bots.push_back(&bot);
      ranked.push_back(index(bot.entrant.id));
      established += bot.provisional ? 0 : 1;
    }
  }
  for_each_in_parallel(ranked.size(), [&](std::size_t at) {
    Standing& bot = *bots[at];
    const auto rivals = std::span(ranked).first(bot.provisional ? ranked.size() : established);
    const RankRange range = rank_range(ranked[at], rivals, ranking.fit, intervals);
    bot.range = {std::min(range.best, bot.rank), std::max(range.worst, bot.rank)};
    if (at + 1 < ranked.size()) {
      bot.lead = lead_between(ranked[at], ranked[at + 1], ranking, intervals);
    }
  });
}

// A bot whose latest files cannot play is rated by an earlier version, which is no edit's result.
void add_leads_over_old_versions(Ranking& ranking, const Intervals& intervals) {
  for (Standing& bot : ranking.standings) {
    if (bot.old_version && bot.matches > 0 && bot.failure.empty()) {
      bot.lead_over_old =
          lead_between(index(bot.entrant.id), index(*bot.old_version), ranking, intervals);
    }
  }
}

// No claim holds for an order that is not that of the strengths, as a contest's may not be.
double doubt_about_order(const BestBots& claim, const Ranking& ranking, const PairTotals& totals) {
  constexpr std::size_t draws = 4000;
  std::vector<std::size_t> order;
  for (const Standing& bot : ranking.standings) {
    if (bot.rank > 0) {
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
