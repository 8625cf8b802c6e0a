#pragma once

#include <cstdint>
#include <unordered_map>

#include "runner/csv/header_words.hpp"

namespace snakeladder {

// Watches rows with two names for signs that each game is listed once from each side. A row's
// mirror image has the names the other way round, and says the same of the game.
class MirrorWatch {
 public:
  struct Row {
    std::int64_t line = 0;
    std::uint16_t a = 0;
    std::uint16_t b = 0;
    std::int64_t content = 0;  // a hash that the row shares with its mirror image
    // Whether it says more than who won, so that another game would hardly end the same.
    bool is_detailed = false;
    CsvSides::Kind sides = CsvSides::Kind::order;
  };

  struct Finding {
    // The rows that seem to mirror each other. It is 0 if the file does not look mirrored.
    std::int64_t rows = 0;
    // Whether two games with the seats swapped would look just the same.
    bool fits_swapped_seats = false;
    std::int64_t line = 0;  // of a row from the second side
  };

  void add(const Row& row);
  Finding finding() const;

 private:
  struct Pair {
    std::int64_t rows = 0;
    // Rows add their hash from one side and take it away from the other, so mirror images cancel.
    std::uint64_t balance = 0;
    std::int64_t first_content = 0;
    std::int64_t first_line_from_other_side = 0;
    std::uint16_t first_a = 0;
  };

  std::unordered_map<std::uint32_t, Pair> pairs_;
  std::int64_t rows_ = 0;
  Row unmatched_;
  std::int64_t mirrored_neighbours_ = 0;
  std::int64_t first_mirroring_line_ = 0;
  bool has_viewpoints_ = false;
  bool has_telling_rows_ = false;
};

}  // namespace snakeladder
