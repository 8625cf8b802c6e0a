#pragma once

#include "runner/analysis/ranking.hpp"
#include "runner/estimate/pilot.hpp"
#include "runner/estimate/table_key.hpp"
#include "storage/group_gatherer.hpp"

namespace snakeladder {

// Visits the stored matches that a ranking of the preview's tournament would count.
void for_each_counted(const Preview& preview, const std::function<void(const MatchRecord&)>& visit);

// Gives those matches and the further ones as results to rank. Both arguments must outlive it.
Results results_with(const Preview& preview, const std::vector<MatchRecord>& further);

// Makes up results that are like those of a pilot and of the stored matches.
//
// A table that has played many groups mostly repeats one of them. That keeps its draws, the luck
// that the matches of a group share, and any cycle among the bots. Other tables go by the ratings.
class MatchPlaces {
 public:
  MatchPlaces(const Pilot& pilot, const Preview& preview);

  // Counts the known results of the bot that has fewest.
  std::int64_t fewest_results() const;
  // Gives the bots that may lie on either side of the cut after the best `count`, and at least so
  // many.
  Entrants near_cut(std::size_t count, std::size_t at_least) const;
  // Draws each entrant's strength from those that the results leave possible.
  std::vector<double> draw_strengths(Random& random) const;
  // Sets the places and the forfeits of a match. All matches of a group must get the same `luck`.
  void settle(MatchRecord& match, std::size_t rotation, std::span<const double> strengths,
              std::uint64_t luck) const;

 private:
  void learn(GroupRecords group);

  // A table's places come by group, then by rotation, and then in the order of its key.
  std::map<TableKey, std::vector<std::uint8_t>> places_;
  std::set<EntrantId> always_forfeit_;
  std::size_t entrants_;
  std::vector<Standing> standings_;
  // So many draws among equals would explain how little the known results scatter.
  double share_of_draws_ = 0;
  double spread_ = 0;  // No bot's drawn rating has a wider deviation, in Elo.
};

}  // namespace snakeladder
