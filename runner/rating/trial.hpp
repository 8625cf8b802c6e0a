#pragma once

#include <cstdint>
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

}  // namespace snakeladder
