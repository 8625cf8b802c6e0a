#pragma once

#include <array>
#include <cmath>
#include <string_view>

#include "runner/rating/estimate.hpp"

namespace snakeladder {

// Says which end of an interval the results give, if they give only one. A side that won everything
// has a lower bound, and one that lost everything has an upper bound.
enum class Bound : std::uint8_t { none, lower, upper };

constexpr std::string_view name(Bound bound) {
  constexpr std::array<std::string_view, 3> names{"", "lower", "upper"};
  return names[static_cast<std::size_t>(bound)];
}

constexpr Bound bound_after(bool has_scored, bool has_conceded) {
  if (has_scored == has_conceded) {
    return Bound::none;
  }
  return has_scored ? Bound::lower : Bound::upper;
}

// Gives the least lead, as a strength, that so many wins without a loss show. By Wilson's interval
// their odds are at least wins / 1.96^2 to 1.
inline double least_lead_after(double wins) { return std::log(wins / (normal_95 * normal_95)); }

}  // namespace snakeladder
