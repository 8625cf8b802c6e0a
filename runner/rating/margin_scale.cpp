#include "runner/rating/margin_scale.hpp"

#include <cmath>
#include <utility>

namespace snakeladder {
namespace {

// Leads shrink as the search narrows its moves, so old ones are forgotten. Only those other than 0
// count towards this number, so that a rare figure has as steady a scale as a common one.
constexpr std::size_t leads_remembered = 100;
// Two matches between equals give results with about this mean square.
constexpr double mean_square_of_scores = 0.45;

}  // namespace

TrialResult MarginScale::result_of(double lead) {
  if (std::isinf(lead)) {
    return {std::copysign(1.0, lead), 1};
  }
  if (lead == 0) {
    ++zeros_;
    return {0, 0};
  }
  // The lead is part of its own scale, which keeps the first one and any outlier within bounds.
  latest_.push_back({std::abs(lead), double(std::exchange(zeros_, 0) + 1)});
  if (latest_.size() > leads_remembered) {
    latest_.pop_front();
  }
  double trials = 0;
  double sizes = 0;
  double squares = 0;
  for (const Stretch& stretch : latest_) {
    trials += stretch.trials;
    sizes += stretch.size;
    squares += stretch.size * stretch.size;
  }
  // The weight follows the size, so one large loss undoes as many small wins as it does in the
  // mean.
  return {lead * std::sqrt(mean_square_of_scores * trials / squares),
          std::abs(lead) / (sizes / double(latest_.size()))};
}

}  // namespace snakeladder
