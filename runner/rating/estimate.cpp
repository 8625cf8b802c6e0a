#include "runner/rating/estimate.hpp"

#include <algorithm>
#include <boost/math/distributions/students_t.hpp>
#include <cmath>
#include <unordered_map>

namespace snakeladder {
namespace {

constexpr double unknown = std::numeric_limits<double>::quiet_NaN();

// Without this policy Boost works in long double, which is slow to run and to compile.
using InDouble = boost::math::policies::policy<boost::math::policies::promote_double<false>>;

boost::math::students_t_distribution<double, InDouble> student(std::int64_t degrees_of_freedom) {
  return {static_cast<double>(std::max<std::int64_t>(degrees_of_freedom, 1))};
}

}  // namespace

double student_95(std::int64_t degrees_of_freedom) {
  // A quantile is slow, and a table of half a million pairs asks for the same few again and again.
  thread_local std::unordered_map<std::int64_t, double> known;
  const auto [found, is_new] = known.try_emplace(degrees_of_freedom);
  if (is_new) {
    found->second = quantile(student(degrees_of_freedom), 0.975);
  }
  return found->second;
}

double student_tail(double distance, std::int64_t degrees_of_freedom) {
  return cdf(complement(student(degrees_of_freedom), distance));
}

double student_distance(double tail, std::int64_t degrees_of_freedom) {
  return -quantile(student(degrees_of_freedom), tail);
}

double GroupedRatio::variance() const {
  if (groups_ < 2) {
    return unknown;
  }
  const double ratio = value();
  const double residuals = amount_squares_ - 2 * ratio * products_ + ratio * ratio * base_squares_;
  // If all groups are equal, the residuals are only rounding errors.
  if (residuals <= 1e-10 * amount_squares_) {
    return 0;
  }
  return residuals / (base_ * base_) * double(groups_) / double(groups_ - 1);
}

Estimate GroupedRatio::as_mean(double least) const {
  if (groups_ < 2 || base_ == 0) {
    return {value(), unknown, unknown};
  }
  const double error = student_95(groups_ - 1) * std::sqrt(variance());
  return {value(), std::max(least, value() - error), value() + error};
}

Estimate GroupedRatio::as_share() const { return share_estimate(value(), variance(), groups_); }

Estimate share_estimate(double share, double variance, std::int64_t groups) {
  if (groups == 0 || std::isnan(share)) {
    return {unknown, unknown, unknown};
  }
  const bool varies = variance > 0 && share > 0 && share < 1;
  const double trials = varies ? share * (1 - share) / variance : static_cast<double>(groups);
  const double factor = varies ? student_95(groups - 1) : normal_95;
  const double pull = factor * factor / trials;
  const double middle = (share + pull / 2) / (1 + pull);
  const double half = std::sqrt(pull * share * (1 - share) + pull * pull / 4) / (1 + pull);
  return {share, std::clamp(middle - half, 0.0, share), std::clamp(middle + half, share, 1.0)};
}

}  // namespace snakeladder
