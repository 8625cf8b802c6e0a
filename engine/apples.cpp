// Where new apples appear. Stored replays depend on the order of the draws made here.
#include "engine/game.hpp"

namespace snakeladder {

void Game::add_apple(Cell cell) {
  if (!occupied_.test(cell) && !apples_.test(cell)) {
    apples_.set(cell);
    ++apple_count_;
  }
}

void Game::lay_apples() {
  while (apple_count_ < wanted_apples_) {
    const auto cell = random_free_cell();
    if (!cell) {
      return;
    }
    add_apple(*cell);
    new_apples_.push_back(*cell);
  }
}

// Guessing finds a cell in constant time unless the board is nearly full; only then are the free
// cells counted. Both ways are uniform.
std::optional<Cell> Game::random_free_cell() {
  constexpr int guesses = 32;
  for (int guess = 0; guess < guesses; ++guess) {
    const Cell cell = geometry_.numbered(static_cast<int>(random_.below(geometry_.area())));
    if (!occupied_.test(cell) && !apples_.test(cell)) {
      return cell;
    }
  }

  const int free_cells = geometry_.area() - occupied_.count() - apple_count_;
  if (free_cells == 0) {
    return std::nullopt;
  }
  int skip = static_cast<int>(random_.below(free_cells));
  for (std::size_t at = 0;; ++at) {
    Word free = cells_in_word(geometry_, at) & ~(occupied_.words()[at] | apples_.words()[at]);
    if (skip < std::popcount(free)) {
      for (; skip > 0; --skip) {
        free &= free - 1;
      }
      return static_cast<Cell>(at * 64 + std::countr_zero(free));
    }
    skip -= std::popcount(free);
  }
}

}  // namespace snakeladder
