#pragma once

#include <cstdint>
#include <deque>

#include "runner/rating/trial.hpp"

namespace snakeladder {

// Turns the leads of trials, in a unit of any size, into results with the spread of scores, which
// the tuner's steps are made for. A result depends only on its lead and on those before it.
//
// A lead is divided by the root mean square of the latest ones. It is neither clipped nor ranked,
// since the search would then pursue the usual margin, and give up the rare large ones that make
// the mean.
class MarginScale {
 public:
  // An infinite lead counts as a trial that one side won outright, and leaves the scale alone.
  TrialResult result_of(double lead);

 private:
  // A lead other than 0, with the leads of 0 that came just before it.
  struct Stretch {
    double size = 0;
    double trials = 0;
  };
  std::deque<Stretch> latest_;
  std::int64_t zeros_ = 0;  // since the last stretch
};

}  // namespace snakeladder
