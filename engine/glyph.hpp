#pragma once

#include <string_view>

#include "engine/types.hpp"

namespace snakeladder {

// What a cell shows, in the order of the protocol's character sets. Corners are named by the two
// sides that they join.
enum class Glyph : std::uint8_t {
  apple,
  empty,
  crossing,
  neck_crossing,
  own_head,
  head,
  neck_right_down,
  neck_horizontal,
  neck_right_up,
  neck_left_down,
  neck_vertical,
  neck_left_up,
  right_down,
  horizontal,
  right_up,
  left_down,
  vertical,
  left_up
};

constexpr std::u16string_view unicode_glyphs = u"$.╋╬0O╔═╚╗║╝┏━┗┓┃┛";
constexpr std::string_view ascii_glyphs = "$.+#0O7=19|3q-ze:c";

constexpr unsigned index(Glyph glyph) { return static_cast<unsigned>(glyph); }

// The sides of its cell that a glyph connects, one bit a Direction.
using Sides = unsigned;
constexpr Sides all_sides = 15;

constexpr Sides side(Direction direction) { return 1U << index(direction); }

constexpr Sides sides(Glyph glyph) {
  constexpr std::array<std::uint8_t, 18> table{0, 0,  15, 15, 0, 0, 3, 5,  9,
                                               6, 10, 12, 3,  5, 9, 6, 10, 12};
  return table[index(glyph)];
}

constexpr bool is_head(Glyph glyph) { return glyph == Glyph::head || glyph == Glyph::own_head; }

constexpr bool is_neck(Glyph glyph) {
  return glyph == Glyph::neck_crossing ||
         (glyph >= Glyph::neck_right_down && glyph <= Glyph::neck_left_up);
}

constexpr Glyph pipe_glyph(Sides connected, bool neck) {
  constexpr auto table = [] {
    std::array<std::array<Glyph, 16>, 2> by_sides{};
    for (unsigned at = 0; at < ascii_glyphs.size(); ++at) {
      const auto glyph = static_cast<Glyph>(at);
      by_sides[is_neck(glyph) ? 1 : 0][sides(glyph)] = glyph;
    }
    return by_sides;
  }();
  return table[neck ? 1 : 0][connected];
}

}  // namespace snakeladder
