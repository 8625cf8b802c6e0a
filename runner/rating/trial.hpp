#pragma once

#include <cstdint>
#include <optional>
#include <vector>

namespace snakeladder {

// A value for each parameter that is tuned. A parameter's range runs from 0 to 1 here.
using TuningPoint = std::vector<double>;

// Two points that play each other. Its result runs from -1, if the first lost everything, to 1.
struct Trial {
  // Most trials ask which way is up. A probe asks what a move costs, of all parameters or of one.
  enum class Kind : std::uint8_t { slope, probe_all, probe_one };

  // Gives the kind of the trial with this number, in a search that proposes so many in all.
  static Kind kind_of(std::int64_t number, std::int64_t proposed_in_all) {
    if (number % (number < proposed_in_all / 10 ? 2 : 30) == 0) {
      return Kind::probe_all;
    }
    return number % 10 == 1 ? Kind::probe_one : Kind::slope;
  }

  TuningPoint first;
  TuningPoint second;
  Kind kind = Kind::slope;
};

struct TrialResult {
  // This is the first point's lead. Its spread is that of two matches' scores.
  double lead = 0;
  // A margin has this. As a probe it counts as a win or a loss of this weight, since a rare figure
  // cannot fall by much of its spread, however bad the move is.
  std::optional<double> weight{};
};

}  // namespace snakeladder
