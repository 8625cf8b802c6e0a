#pragma once

#include <string>
#include <vector>

#include "engine/picture.hpp"

namespace snakeladder {

enum class Encoding : std::uint8_t { utf8, ascii, utf16le, utf16be };

constexpr std::size_t encoding_count = 4;

// ASCII text as a bot that chose this encoding reads it.
std::string encode_ascii(std::string_view text, Encoding encoding);

// A picture as the bytes that a bot reads: rows that end in a newline, then an empty line.
class Frame {
 public:
  Frame(const Geometry& geometry, const Picture& picture, Encoding encoding);

  // Applies the picture's last update.
  void update(const Picture& picture);

  // Gives the board with this head as the reader's own. It is valid until this frame's next call.
  std::string_view seen_from(Cell head);
  // The board with no head as the reader's own.
  std::string_view seen_from_outside();

 private:
  std::size_t offset_of(Cell cell) const;
  void put(Cell cell, Glyph glyph);

  Geometry geometry_;
  Encoding encoding_;
  std::size_t unit_;  // bytes of a newline, and of any glyph that is not wide
  std::string bytes_;
  Bitboard wide_;  // cells that take three bytes of UTF-8
  std::vector<int> row_starts_;
  std::optional<Cell> own_head_;
};

// The board's rows in UTF-8, as a seat sees them. A dead seat sees no head of its own.
std::vector<std::string> draw_rows(const Game& game, Seat viewer);

}  // namespace snakeladder
