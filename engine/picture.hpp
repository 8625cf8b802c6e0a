#pragma once

#include <span>
#include <vector>

#include "engine/game.hpp"
#include "engine/glyph.hpp"

namespace snakeladder {

// A game's board as glyphs, every head drawn as another snake's.
class Picture {
 public:
  explicit Picture(const Game& game);

  // Catches up with the game, which has played exactly one tick since the last call.
  void update(const Game& game);

  Glyph at(Cell cell) const { return glyphs_[cell]; }
  // The cells that the last update painted. Some may look as they did before.
  std::span<const Cell> painted() const { return painted_; }

 private:
  struct Extent {
    std::uint32_t tail, head;
  };

  void paint(Cell cell, Glyph glyph);
  void paint_vacated(const Game& game, Seat seat);
  void paint_from(const Game& game, const Snake& snake, std::uint32_t first);

  std::vector<Glyph> glyphs_;
  std::vector<Extent> drawn_;
  SeatSet alive_;
  std::vector<Cell> painted_;
};

}  // namespace snakeladder
