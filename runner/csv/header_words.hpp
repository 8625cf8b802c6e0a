#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace snakeladder {

using CsvWords = std::vector<std::string_view>;

// How a header tells the two sides of a game apart.
struct CsvSides {
  enum class Kind : std::uint8_t {
    seats,      // white and black: whoever lists the game puts the names in the same order
    order,      // player1 and player2: the order may be that of the seats, or mean nothing
    viewpoint,  // player and opponent: the other side would list the game the other way round
    outcome     // winner and loser
  };

  Kind kind = Kind::order;
  // These words mark each side's columns, as "home" does in home_team and home_score.
  CsvWords marks_of_a{"a"};
  CsvWords marks_of_b{"b"};
};

// Lists the ways to mark two sides, in the order in which they are tried.
std::span<const CsvSides> known_csv_sides();

// Whether a bare word is one of the nouns, with one of the marks anywhere in it. If `with_owner` is
// set, a word such as "player" or "team" may stand beside the noun, as in player1score.
bool is_marked_noun(std::string_view word, const CsvWords& marks, const CsvWords& nouns,
                    bool with_owner);

// Whether a column with this bare word for a header may say how many games a row stands for.
bool may_count_games(std::string_view word);

}  // namespace snakeladder
