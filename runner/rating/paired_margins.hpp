#pragma once

#include <span>
#include <vector>

#include "runner/rating/bound.hpp"

namespace snakeladder {

// A lead over a baseline, in Elo or in the unit of a margin.
struct Gain {
  double size = 0;
  double error = 0;  // half the 95% interval
  Bound bound = Bound::none;
};

// One side's margin over its opponents in the matches of one group.
struct Margin {
  float mean = 0;
  // This is the variance that the mean would have if the matches were independent.
  float luck = 0;

  // `step` is what one more event would add to a match's margin. Matches that happen to agree are
  // taken to have that much luck.
  static Margin of(std::span<const double> matches, double step);
};

// Compares the mean margins of a candidate and a baseline that have played the same tables. The
// error comes from their differences table by table, so luck that they share cancels. Scenarios
// count equally.
class PairedMargins {
 public:
  void add_table(std::size_t scenario, const Margin& candidate, const Margin& baseline);

  // This takes time in proportion to the tables.
  Gain gain() const;

 private:
  struct Tables {
    std::vector<double> differences;
    double luck = 0;  // summed over both sides of all tables
  };
  std::vector<Tables> scenarios_;
};

}  // namespace snakeladder
