#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "runner/rating/bound.hpp"

namespace snakeladder {

// How many groups of two matches the new bot scored 0, 1/2, 1, 3/2 and 2 in.
using PairCounts = std::array<std::int64_t, 5>;

enum class Verdict : std::uint8_t { undecided, h0, h1 };

constexpr std::array<std::string_view, 3> verdict_names{"undecided", "H0", "H1"};

struct Hypotheses {
  double elo0 = 0;
  double elo1 = 20;
  double alpha = 0.05;
  double beta = 0.05;

  // Gives the hypotheses whose test has these bounds.
  static Hypotheses with_bounds(double elo0, double elo1, double lower, double upper);

  double lower_bound() const;
  double upper_bound() const;
  Verdict verdict_at(double log_likelihood_ratio) const;
};

double log_likelihood_ratio(const PairCounts& counts, const Hypotheses& hypotheses);
Verdict verdict_on(const PairCounts& counts, const Hypotheses& hypotheses);

struct Advantage {
  double elo = 0;
  double error = 0;  // half the 95% interval
  double likelihood_of_superiority = 0.5;
  Bound bound = Bound::none;
};

// Gives a text such as "55.6 +- 27.7", ">725.0" or "<-725.0".
std::string describe(const Advantage& advantage);

// The lead is always finite: a clean sweep is taken as if half a match had gone the other way.
Advantage advantage_of(const PairCounts& counts);

}  // namespace snakeladder
