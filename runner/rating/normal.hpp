#pragma once

#include <cmath>
#include <numbers>

#include "engine/random.hpp"

namespace snakeladder {

// Above 0, and up to 1.
inline double draw_uniform(Random& random) {
  return (static_cast<double>(random.next() >> 11U) + 1) * 0x1p-53;
}

// With mean 0 and deviation 1. The standard library's differs between platforms.
inline double draw_normal(Random& random) {
  const double radius = std::sqrt(-2 * std::log(draw_uniform(random)));
  return radius * std::cos(2 * std::numbers::pi * draw_uniform(random));
}

}  // namespace snakeladder
