#include "runner/rating/move_evidence.hpp"

#include <cmath>

namespace snakeladder {

void MoveEvidence::add(const Trial& trial, double result) {
  // Such a probe's first point is always the moved one, so the cost of moving one parameter would
  // be laid on the others too.
  if (trial.kind == Trial::Kind::probe_all && sums_.size() > 1) {
    return;
  }
  for (std::size_t at = 0; at < sums_.size(); ++at) {
    const double line = result * (trial.first[at] - trial.second[at]);
    const double parabola = line * (trial.first[at] + trial.second[at]);
    auto& [terms, squares, products] = sums_[at];
    terms = {terms[0] + line, terms[1] + parabola};
    squares = {squares[0] + line * line, squares[1] + parabola * parabola};
    products += line * parabola;
  }
}

double MoveEvidence::chance(std::size_t parameter) const {
  const auto& [terms, squares, products] = sums_[parameter];
  if (squares[0] == 0) {
    return 1;
  }
  // The parabola counts for what the line leaves of it. With two values, that is nothing.
  const double rest = terms[1] - products / squares[0] * terms[0];
  const double rest_squares = squares[1] - products / squares[0] * products;
  const double chi_squared = terms[0] * terms[0] / squares[0] +
                             (rest_squares > 1e-9 * squares[1] ? rest * rest / rest_squares : 0);
  return std::exp(-chi_squared / 2);
}

}  // namespace snakeladder
