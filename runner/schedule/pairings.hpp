#pragma once

#include <array>
#include <string_view>
#include <vector>

#include "engine/ids.hpp"

namespace snakeladder {

enum class Format : std::uint8_t { round_robin, gauntlet, random, swiss, knockout };

constexpr std::array<std::string_view, 5> format_names{"round-robin", "gauntlet", "random", "swiss",
                                                       "knockout"};

// Whether its tables depend on results. Then they come from a Contest, and not from Pairings.
constexpr bool is_contest(Format format) { return format >= Format::swiss; }
constexpr std::string_view name(Format format) {
  return format_names[static_cast<std::size_t>(format)];
}

using Entrants = std::vector<EntrantId>;

// Which tables meet in each round, for one format and one roster. Any table can be looked up by
// its position, so no list of them is ever made. Stored ids depend on every detail of this.
class Pairings {
 public:
  // The roster is in the order of its names, but for a gauntlet's first bot, which comes first.
  Pairings(Format format, Entrants roster, int players, std::uint64_t seed);

  // Saturates at 2^62.
  std::int64_t tables_per_round() const { return tables_; }
  // In the order of the roster.
  Entrants table(std::int64_t round, std::int64_t position) const;
  bool has_table(std::int64_t round, const Entrants& table) const;
  // Of a table that it has, with its bots in any order.
  std::int64_t position_of(std::int64_t round, const Entrants& table) const;
  bool enrols(EntrantId entrant) const {
    return index(entrant) < place_in_roster_.size() && place_in_roster_[index(entrant)] >= 0;
  }
  // Whether it has every table of the other's, in every round.
  bool covers(const Pairings& other) const;

 private:
  std::uint64_t round_key(std::int64_t round) const;
  enum class Way : std::uint8_t { forwards, backwards };
  std::int64_t shuffled(std::int64_t round, std::int64_t position, Way way) const;
  void deal(std::int64_t round) const;

  Format format_;
  Entrants roster_;
  int players_;
  std::uint64_t seed_;
  std::vector<int> place_in_roster_;                // by entrant; -1: not in it
  std::vector<std::vector<std::int64_t>> choices_;  // [k][n] is n choose k
  std::int64_t tables_ = 0;

  // The last round that was dealt, for the random format.
  mutable std::int64_t dealt_round_ = -1;
  mutable std::vector<int> dealt_;     // roster positions, table after table
  mutable std::vector<int> table_of_;  // by roster position; -1: sits out
};

}  // namespace snakeladder
