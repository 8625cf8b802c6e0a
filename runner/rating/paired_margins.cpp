#include "runner/rating/paired_margins.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "runner/rating/estimate.hpp"

namespace snakeladder {
namespace {

struct Moments {
  double mean = 0;
  // These sum the second and the fourth powers of the distances from the mean.
  double squares = 0;
  double fourths = 0;
};

Moments moments_of(std::span<const double> numbers) {
  Moments moments{std::accumulate(numbers.begin(), numbers.end(), 0.0) / double(numbers.size())};
  for (const double number : numbers) {
    const double square = (number - moments.mean) * (number - moments.mean);
    moments.squares += square;
    moments.fourths += square * square;
  }
  return moments;
}

}  // namespace

Margin Margin::of(std::span<const double> matches, double step) {
  const Moments moments = moments_of(matches);
  const auto count = static_cast<double>(matches.size());
  const double variance = moments.squares / std::max(count - 1, 1.0);
  return {static_cast<float>(moments.mean),
          static_cast<float>(std::max(variance, step * step / count) / count)};
}

void PairedMargins::add_table(std::size_t scenario, const Margin& candidate,
                              const Margin& baseline) {
  scenarios_.resize(std::max(scenarios_.size(), scenario + 1));
  scenarios_[scenario].differences.push_back(double(candidate.mean) - double(baseline.mean));
  scenarios_[scenario].luck += double(candidate.luck) + double(baseline.luck);
}

// This is Welch's interval, with one more term. Where a few tables make the whole difference, a
// sample that lacks them looks both smaller and surer than it should. So the variance allows for
// three more such tables, as the rule of three does for an event that was never seen.
Gain PairedMargins::gain() const {
  double scenarios = 0;
  double sum_of_means = 0;
  double variance = 0;
  double doubt_of_variance = 0;
  double unseen = 0;
  for (const auto& [differences, luck] : scenarios_) {
    if (differences.empty()) {
      continue;
    }
    const auto count = static_cast<double>(differences.size());
    const auto [mean, squares, fourths] = moments_of(differences);
    // A lone table shows no spread, so all of its difference may be luck.
    const double of_mean = count > 1 ? squares / (count - 1) / count : mean * mean + luck;
    // Such a table is as far out as those that make the variance, or as two games that part ways.
    const double far_out = std::max(squares > 0 ? fourths / squares : 0, luck / count);
    ++scenarios;
    sum_of_means += mean;
    variance += of_mean;
    doubt_of_variance += of_mean * of_mean / std::max(count - 1, 1.0);
    unseen = std::max(unseen, 3 * far_out / (count * count));
  }
  if (scenarios == 0) {
    return {};
  }
  const double factor = doubt_of_variance > 0
                            ? student_95(std::llround(variance * variance / doubt_of_variance))
                            : normal_95;
  return {sum_of_means / scenarios,
          std::sqrt(factor * factor * variance + normal_95 * normal_95 * unseen) / scenarios};
}

}  // namespace snakeladder
