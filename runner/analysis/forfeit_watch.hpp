#pragma once

#include <array>
#include <map>
#include <set>
#include <vector>

#include "runner/analysis/forfeit_streaks.hpp"
#include "storage/records.hpp"

namespace snakeladder {

// Finds, during play, the machines on which bots forfeit more often than on the others.
//
// Totals would mislead here. Machines come and go, and meanwhile a ladder changes its pairings and
// a search its values. So a bot's match on one source is paired with its next match on any other,
// in the order of their ids. If it forfeits just one of the two, then on equal machines either is
// as likely to be that one.
//
// Only the first match of each group is used. How that one ends decides which machine is free for
// the second, and the two tend to end alike, since they share a seed.
//
// Each pair gives a likelihood ratio for "this source forfeits more" against "the two are equal".
// The logarithms are added up, and the sum starts again whenever it falls below 0 (Page's CUSUM).
// Such a sum may be looked at after every match, and it also finds a machine that turns bad late.
// Pairs are few if machines seldom take turns, so ForfeitStreaks looks at the same matches too.
class ForfeitWatch {
 public:
  // Matches may come in any order, but each only once.
  void add(std::size_t source, const MatchRecord& match);

  // Returns the sources that have been found since the last call, so each comes once. It weighs
  // only the matches before the first that is still in play. Forfeits end sooner than other
  // matches, so the latest results are no fair sample.
  std::vector<ForfeitOutlier> outliers(MatchId first_in_play = MatchId{id_limit});

 private:
  // A faulty machine may multiply the odds of a forfeit by little or by much. Each of these factors
  // has a sum of its own.
  static constexpr std::array<double, 3> odds_factors{2, 8, 100};

  struct Played {
    std::size_t source;
    GroupId group;
    ScenarioId scenario;
    std::uint64_t table;  // a hash of its bots and their values
    std::vector<std::pair<EntrantId, Death>> seats;
  };

  // Says how one bot's match ended, and where.
  struct Ending {
    std::size_t source;
    Death death;
  };

  // What the pairs show of the forfeits by one cause.
  struct Evidence {
    std::int64_t own_forfeits = 0;
    std::int64_t other_forfeits = 0;
    std::array<double, odds_factors.size()> sums{};
  };

  struct Tally {
    std::int64_t pairs = 0;
    std::map<Death, Evidence> by_cause;
  };

  void take(const Played& match);
  // Without an entrant, the pair goes into the tally for all bots together.
  void weigh(std::optional<EntrantId> entrant, Ending own, Death elsewhere, double weight);
  void report(const ForfeitOutlier& outlier);
  void add_to_sums(Evidence& evidence, bool own_forfeited, double weight);

  std::map<MatchId, Played> waiting_;
  std::optional<GroupId> last_group_;
  // A bot's match waits here for its next one on another source.
  std::map<std::pair<EntrantId, ScenarioId>, Ending> unpaired_;
  std::map<std::pair<std::size_t, std::optional<EntrantId>>, Tally> tallies_;
  std::int64_t climbs_ = 0;  // how often any sum has risen from 0
  ForfeitStreaks streaks_;
  std::set<std::size_t> found_;
  std::vector<ForfeitOutlier> newly_found_;
};

}  // namespace snakeladder
