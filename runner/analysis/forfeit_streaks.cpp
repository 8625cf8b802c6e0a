#include "runner/analysis/forfeit_streaks.hpp"

#include <cmath>

namespace snakeladder {
namespace {

// If a bot's forfeits cease just as other machines take over, that is no fault of the first.
constexpr int least_switches = 5;

}  // namespace

double ForfeitStreaks::Counts::surprise() const {
  if (own == 0 || elsewhere == 0) {
    return 0;
  }
  const double share = double(own) / double(own + elsewhere);
  return -double(own) * std::log(share) - double(elsewhere) * std::log1p(-share);
}

std::optional<ForfeitOutlier> ForfeitStreaks::add(const Ending& ending) {
  const std::pair bot(ending.entrant, ending.scenario);
  if (const auto streak = streaks_.find(bot); streak != streaks_.end()) {
    const bool is_own = ending.source == streak->second.source;
    if (is_own != (ending.death == streak->second.cause)) {
      streaks_.erase(streak);
    }
  }
  if (!streaks_.contains(bot)) {
    if (!is_forfeit(ending.death)) {
      return std::nullopt;
    }
    streaks_.emplace(bot, Streak{ending.source, ending.death});
    ++streaks_begun_;
  }

  Streak& streak = streaks_.at(bot);
  const bool is_own = ending.source == streak.source;
  Counts& counts = streak.by_table[ending.table];
  streak.surprise -= counts.surprise();
  for (Counts* sum : {&counts, &streak.total}) {
    ++(is_own ? sum->own : sum->elsewhere);
  }
  streak.surprise += counts.surprise();
  streak.switches += is_own != streak.last_was_own ? 1 : 0;
  streak.last_was_own = is_own;

  // By chance, a streak reaches the surprise h with a probability of at most e^-h.
  if (streak.switches < least_switches ||
      streak.surprise < std::log(double(streaks_begun_) / false_alarm_chance)) {
    return std::nullopt;
  }
  const ForfeitOutlier outlier{streak.source,
                               ending.entrant,
                               streak.cause,
                               {streak.total.own, streak.total.own},
                               {0, streak.total.elsewhere},
                               "compared matches"};
  streaks_.erase(bot);
  return outlier;
}

}  // namespace snakeladder
