#pragma once

#include "runner/analysis/ranking.hpp"

namespace snakeladder {

// Sorts the bots and gives them their ranks: best first, and equals by name. In a contest its
// places come before the ratings, which only order the bots that share one. A reference stands
// among the others, but takes no rank.
void put_in_order(std::vector<Standing>& bots);

// Gives each bot the range of ranks that it may truly have, and its lead over the next. An
// established bot is compared with the established ones, and a provisional bot with all.
void add_ranges_and_leads(Ranking& ranking, const Intervals& intervals);
void add_leads_over_old_versions(Ranking& ranking, const Intervals& intervals);

// Gives the share of draws that break the claim, as Doubt::share does.
double doubt_about_order(const BestBots& claim, const Ranking& ranking, const PairTotals& totals);

}  // namespace snakeladder
