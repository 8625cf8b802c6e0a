#pragma once

#include <vector>

#include "runner/values/ids.hpp"

namespace snakeladder {

using Entrants = std::vector<EntrantId>;

// Which tables meet in each round, for one roster. Any table can be looked up by
// its position, so no list of them is ever made. Stored ids depend on every detail of this.
class Pairings {
 public:
  enum class Kind : std::uint8_t {
    every_set,        // Each round has every set of bots that fills a table.
    sets_with_first,  // Each round has those sets that hold the roster's first bot.
    dealt,            // Each round deals the bots into tables, and leftovers sit out in turn.
  };

  Pairings(Kind kind, Entrants roster, int players, std::uint64_t seed);

  // A count above 2^62 is given as 2^62.
  std::int64_t tables_per_round() const { return tables_; }
  // Gives the table's bots in the order of the roster.
  Entrants table(std::int64_t round, std::int64_t position) const;
  bool has_table(std::int64_t round, const Entrants& table) const;
  // The round must have this table, whose bots may be given in any order.
  std::int64_t position_of(std::int64_t round, const Entrants& table) const;
  bool enrols(EntrantId entrant) const {
    return index(entrant) < place_in_roster_.size() && place_in_roster_[index(entrant)] >= 0;
  }
  // Says whether it has every table of the other's, in every round.
  bool covers(const Pairings& other) const;

 private:
  std::uint64_t round_key(std::int64_t round) const;
  enum class Way : std::uint8_t { forwards, backwards };
  std::int64_t shuffled(std::int64_t round, std::int64_t position, Way way) const;
  void deal(std::int64_t round) const;

  Kind kind_;
  Entrants roster_;
  int players_;
  std::uint64_t seed_;
  std::vector<int> place_in_roster_;                // by entrant, or -1 outside the roster
  std::vector<std::vector<std::int64_t>> choices_;  // [k][n] is n choose k
  std::int64_t tables_ = 0;

  // These hold the last round that was dealt.
  mutable std::int64_t dealt_round_ = -1;
  mutable std::vector<int> dealt_;     // roster positions, table after table
  mutable std::vector<int> table_of_;  // by roster position, or -1 for a bot that sits out
};

}  // namespace snakeladder
