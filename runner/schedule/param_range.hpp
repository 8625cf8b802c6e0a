#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "runner/base/params.hpp"

namespace snakeladder {

// The values that a parameter may take.
struct ParamRange {
  enum class Kind : std::uint8_t { decimal, integer, boolean };

  std::string name;
  double low = 0;
  double high = 1;
  Kind kind = Kind::decimal;

  // `share` runs from 0 to 1. Decimals are rounded to a thousandth of the range, or finer.
  ParamValue value_at(double share) const;
  // Gives less than 0 or more than 1 for a value outside the range.
  double share_of(double value) const { return (value - low) / (high - low); }
  // Gives "low" or "high" for a number at or near that end, and otherwise an empty text.
  std::string_view edge_at(const ParamValue& value) const;

  bool operator==(const ParamRange&) const = default;
};

}  // namespace snakeladder
