#pragma once

#include <cmath>
#include <numbers>

#include "engine/random.hpp"

namespace snakeladder {

// The result is above 0, and at most 1.
inline double uniform_from(std::uint64_t bits) {
  return (static_cast<double>(bits >> 11U) + 1) * 0x1p-53;
}

inline double draw_uniform(Random& random) { return uniform_from(random.next()); }

// The mean is 0 and the deviation 1. std::normal_distribution would differ between platforms.
inline double draw_normal(Random& random) {
  const double radius = std::sqrt(-2 * std::log(draw_uniform(random)));
  return radius * std::cos(2 * std::numbers::pi * draw_uniform(random));
}

}  // namespace snakeladder
