#include "runner/schedule/param_range.hpp"

#include <algorithm>
#include <cmath>

#include "runner/base/strings.hpp"

namespace snakeladder {

ParamValue ParamRange::value_at(double share) const {
  const double value = low + share * (high - low);
  if (kind != Kind::decimal) {
    return kind == Kind::boolean ? ParamValue::of_boolean(value > 0.5)
                                 : ParamValue::of_integer(std::llround(value));
  }
  const int decimals = std::max(0, 3 - static_cast<int>(std::floor(std::log10(high - low))));
  return ParamValue::of_number(
      std::clamp(parse_number(fmt::format("{:.{}f}", value, decimals)).value_or(value), low, high));
}

std::string_view ParamRange::edge_at(const ParamValue& value) const {
  // The answer is a mean of points inside the range, so it seldom lies right on an end.
  constexpr double near = 0.05;
  const double share = share_of(value.as_number());
  if (kind == Kind::boolean || (share >= near && share <= 1 - near)) {
    return {};
  }
  return share < near ? "low" : "high";
}

}  // namespace snakeladder
