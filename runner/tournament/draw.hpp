#pragma once

#include "runner/config/config.hpp"

namespace snakeladder {

using Entrants = std::vector<std::int64_t>;

// Which tables meet in each round, for one format and one roster. Any table can be looked up by
// its position, so no list of them is ever made. Stored ids depend on every detail of this.
class Draw {
 public:
  // The roster is in the order of its names, but for a gauntlet's first bot, which comes first.
  Draw(Format format, Entrants roster, int players, std::uint64_t seed);

  // Saturates at 2^62.
  std::int64_t tables_per_round() const { return tables_; }
  // In the order of the roster.
  Entrants table(std::int64_t round, std::int64_t position) const;
  bool has_table(std::int64_t round, const Entrants& table) const;
  // Whether it has every table of the other's, in every round.
  bool covers(const Draw& other) const;

 private:
  bool enrols(std::int64_t entrant) const {
    return entrant < std::ssize(position_of_) && position_of_[entrant] >= 0;
  }
  std::uint64_t round_key(std::int64_t round) const;
  std::int64_t shuffled(std::int64_t round, std::int64_t position) const;
  void deal(std::int64_t round) const;

  Format format_;
  Entrants roster_;
  int players_;
  std::uint64_t seed_;
  std::vector<int> position_of_;                    // in the roster, by entrant; -1: not in it
  std::vector<std::vector<std::int64_t>> choices_;  // [k][n] is n choose k
  std::int64_t tables_ = 0;

  // The last round that was dealt, for the random format.
  mutable std::int64_t dealt_round_ = -1;
  mutable std::vector<int> dealt_;     // roster positions, table after table
  mutable std::vector<int> table_of_;  // by roster position; -1: sits out
};

// Of the group that these names play in this round. `command` is "run", "ladder" or "sprt". It is
// below 2^49, so that a spreadsheet, which keeps 15 digits, shows it whole.
std::int64_t group_seed(std::int64_t tournament_seed, std::string_view command, std::int64_t round,
                        std::vector<std::string_view> names);

}  // namespace snakeladder
