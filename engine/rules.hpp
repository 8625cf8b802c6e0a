#pragma once

#include "engine/geometry.hpp"

namespace snakeladder {

constexpr int min_snake_length = 3;
constexpr int max_ticks_limit = 1'000'000;

// What is fixed for a whole match.
struct Rules {
  int width = 32;
  int height = 32;
  int apples = 8;
  int start_length = 5;
  int max_ticks = 1000;
  bool play_out = false;

  Geometry geometry() const { return {width, height}; }
  bool operator==(const Rules&) const = default;
};

}  // namespace snakeladder
