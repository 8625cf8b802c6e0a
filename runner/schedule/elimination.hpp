#pragma once

#include "runner/schedule/contest.hpp"

namespace snakeladder {

// A bracket is a list of duels. Each side of a duel is a seed, or the winner or loser of an earlier
// duel. A format of this kind only has to draw up that list.
struct Duel {
  struct Source {
    enum class Kind : std::uint8_t { seed, winner, loser };
    Kind kind;
    std::size_t number;  // of the seed or of the duel, from 0
  };

  std::int64_t round;
  std::string stage;  // such as "semi-final"
  // A bot that gets into this duel is placed above all that got no further than a lower level.
  std::int64_t level;
  std::array<Source, 2> sides;
  // Such a duel is played only if the second side won the duel before it.
  bool is_decider = false;
};

// A duel comes after those that its sides come from, and has a later round than they have. The
// winner of the last duel is the champion.
using Bracket = std::vector<Duel>;

// Gives the tree in which every bot starts, with a round for each halving of the field. The best
// seeds meet last and get the byes: 1-8, 4-5, 2-7, 3-6. The caller names the stages.
Bracket seeded_tree(std::size_t bots);

// Gives the entry of a format that plays such a bracket, through `make_contest`.
Format elimination_format(std::string_view name,
                          std::unique_ptr<Contest> (*make_contest)(const ContestSetup&));
std::unique_ptr<Contest> make_elimination(const ContestSetup& setup, Bracket bracket);

}  // namespace snakeladder
