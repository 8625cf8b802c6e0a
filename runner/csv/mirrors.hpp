#pragma once

#include <cstdint>
#include <unordered_map>

namespace snakeladder {

// Watches rows with two names for signs that each game is listed once from each side. A row's
// mirror image has the names the other way round, and says the same of the game.
class MirrorWatch {
 public:
  struct Row {
    std::int64_t line = 0;
    std::uint32_t pair = 0;  // This number stands for the two bots, in either order.
    bool is_from_second = false;
    std::int64_t content = 0;  // The row shares this hash with its mirror image.
    // Whether it says more than who won, so that another game would hardly end the same.
    bool is_detailed = false;
    // Whether it is one player's account of the game, so that swapped names are no swapped seats.
    bool is_viewpoint = false;
  };

  struct Finding {
    // This many rows seem to mirror each other. It is 0 if the file does not look mirrored.
    std::int64_t rows = 0;
    // Whether two games with the seats swapped would look just the same.
    bool fits_swapped_seats = false;
    std::int64_t line = 0;  // of a mirror image
  };

  void add(const Row& row);
  Finding finding() const;

 private:
  struct Pair {
    Row first;
    std::int64_t rows = 0;
    // Rows add their hash from one side and take it away from the other, so mirror images cancel.
    std::uint64_t balance = 0;
    std::int64_t first_line_from_other_side = 0;
  };

  std::unordered_map<std::uint32_t, Pair> pairs_;
  std::int64_t rows_ = 0;
  Row previous_;      // It is cleared once the row after it has mirrored it.
  Finding adjacent_;  // These are the rows that stand next to their mirror images.
  bool has_viewpoints_ = false;
  bool has_telling_rows_ = false;
};

}  // namespace snakeladder
