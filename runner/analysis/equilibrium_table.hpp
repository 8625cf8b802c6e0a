#pragma once

#include "runner/analysis/head_to_head.hpp"
#include "runner/analysis/payoffs.hpp"

namespace snakeladder {

// These give the table `equilibrium`. Its columns are bot, share with its interval, score, and gain
// with its interval. Where the matches cannot tell an equilibrium, it has a note and no rows.
NamedTable equilibrium_of_duels(const RankedBots& ranked, const HeadToHead& head_to_head);
NamedTable equilibrium_of_tables(const RankedBots& ranked, const Payoffs& payoffs,
                                 std::size_t largest_table, bool has_several_scenarios);

}  // namespace snakeladder
