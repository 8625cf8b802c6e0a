#pragma once

#include <optional>
#include <vector>

#include "runner/schedule/table_sample.hpp"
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
    with_copies,      // Each round has every table, where a bot may take several seats.
  };

  // A larger count of tables is given as this, and such tables cannot be looked up.
  static constexpr std::int64_t uncountable = (std::int64_t{1} << 62U) - 1;

  // If there are over `max_tables` tables with copies, each round has a sample of so many.
  Pairings(Kind kind, Entrants roster, int players, std::uint64_t seed,
           std::int64_t max_tables = uncountable);

  Kind kind() const { return kind_; }
  std::int64_t tables_per_round() const { return tables_; }
  // Counts the tables from which a sample is taken.
  std::int64_t possible_tables() const { return possible_tables_; }
  bool is_sample() const { return tables_ < possible_tables_; }
  // Counts the tables of one invader among copies of another bot.
  std::int64_t invasion_tables() const;
  // A sample has those in every round, if they fit.
  bool keeps_invasion_tables() const { return invasion_tables() <= tables_; }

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
  // This gives a table's bots by their positions in the roster, in rising order.
  using Places = std::vector<int>;

  std::uint64_t round_key(std::int64_t round) const;
  Places places_of(const Entrants& table) const;
  Places places_numbered(std::int64_t number) const;
  std::int64_t number_of(const Places& places) const;
  std::vector<std::int64_t> numbers_of_invasion_tables() const;
  const TableSample& sample() const;
  void deal(std::int64_t round) const;

  Kind kind_;
  Entrants roster_;
  int players_;
  std::uint64_t seed_;
  std::vector<int> place_in_roster_;                // by entrant, or -1 outside the roster
  std::vector<std::vector<std::int64_t>> choices_;  // [k][n] is n choose k
  std::int64_t possible_tables_ = 0;
  std::int64_t tables_ = 0;

  // This is made when it is first needed, since most pairings are only counted.
  mutable std::optional<TableSample> sample_;
  // These hold the last round that was dealt.
  mutable std::int64_t dealt_round_ = -1;
  mutable std::vector<int> dealt_;     // roster positions, table after table
  mutable std::vector<int> table_of_;  // by roster position, or -1 for a bot that sits out
};

}  // namespace snakeladder
