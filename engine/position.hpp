#pragma once

#include <vector>

#include "engine/random.hpp"
#include "engine/rules.hpp"

namespace snakeladder {

// A cell of a snake, and the way that the head was going when it came in.
class Segment {
 public:
  Segment() = default;
  constexpr Segment(Cell cell, Direction entered) : packed_(cell << 2U | index(entered)) {}

  static constexpr Segment unpacked(std::uint32_t bits) {
    return {bits >> 2U, static_cast<Direction>(bits & 3U)};
  }
  constexpr std::uint32_t packed() const { return packed_; }

  constexpr Cell cell() const { return packed_ >> 2U; }
  constexpr Direction entered() const { return static_cast<Direction>(packed_ & 3U); }
  bool operator==(const Segment&) const = default;

 private:
  std::uint32_t packed_;
};

// A body lists its head first.
using Body = std::vector<Segment>;

// All that a picture of the board shows.
struct Position {
  Geometry geometry;
  std::vector<Body> snakes;
  std::vector<Cell> apples;
};

// The most snakes that can start under these rules.
int start_capacity(const Rules& rules);

// The snakes at the start of a match, without apples. Throws std::invalid_argument if the board
// is too small for them.
Position start_position(const Rules& rules, Seat players, Random& random);

}  // namespace snakeladder
