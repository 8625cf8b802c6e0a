#include "runner/rating/effects.hpp"

#include <algorithm>
#include <cmath>

#include "runner/rating/small_system.hpp"

namespace snakeladder {

Effects::Effects(std::size_t parameters)
    : equations_(2 * parameters, std::vector<double>(2 * parameters + 1)),
      tried_(parameters, {1, 0}) {}

void Effects::add(std::span<const double> first, std::span<const double> second, double result) {
  std::vector<double> terms;
  for (std::size_t at = 0; at < first.size(); ++at) {
    terms.insert(terms.end(),
                 {first[at] - second[at], first[at] * first[at] - second[at] * second[at]});
    tried_[at] = {std::min({tried_[at].first, first[at], second[at]}),
                  std::max({tried_[at].second, first[at], second[at]})};
  }
  terms.push_back(result);
  for (std::size_t row = 0; row < equations_.size(); ++row) {
    for (std::size_t column = 0; column < terms.size(); ++column) {
      equations_[row][column] += terms[row] * terms[column];
    }
  }
  squares_ += result * result;
  ++trials_;
}

Effects::Fitted Effects::fit(std::size_t left_out) const {
  auto equations = equations_;
  for (std::size_t row = 0; row < equations.size(); ++row) {
    // A huge penalty forces a term to 0. A tiny one keeps the equations solvable for a parameter
    // with two values, whose value and square are the same term.
    equations[row][row] += row / 2 == left_out ? 1e30 : 1e-6;
  }
  Fitted fitted{solve_rows(equations)};
  for (std::size_t row = 0; row < equations_.size(); ++row) {
    fitted.explained += fitted.terms[row] * equations_[row].back();
  }
  return fitted;
}

std::vector<Effects::Effect> Effects::each() const {
  // Fewer results are too far from normal for the F test.
  constexpr double least_freedom = 50;
  const Fitted whole = fit(tried_.size());
  const double freedom = trials_ - static_cast<double>(equations_.size());
  const bool can_test = freedom >= least_freedom;
  const double variance = (squares_ - whole.explained + 1) / freedom;
  std::vector<Effect> effects;
  for (std::size_t at = 0; at < tried_.size(); ++at) {
    const double slope = whole.terms[2 * at];
    const double bend = whole.terms[2 * at + 1];
    const auto height = [&](double value) { return (slope + bend * value) * value; };
    const auto [least, most] = tried_[at];
    const double turn =
        bend != 0 && least < most ? std::clamp(-slope / (2 * bend), least, most) : least;
    const auto [lowest, highest] = std::minmax({height(least), height(turn), height(most)});
    const double chi_squared = std::max(0.0, whole.explained - fit(at).explained) / variance;
    effects.push_back({highest - lowest,
                       can_test ? std::pow(1 + chi_squared / freedom, -freedom / 2) : 1, can_test});
  }
  return effects;
}

}  // namespace snakeladder
