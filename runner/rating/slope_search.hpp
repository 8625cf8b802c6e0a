#pragma once

#include <deque>

#include "engine/random.hpp"
#include "runner/rating/curvature.hpp"
#include "runner/rating/trial.hpp"

namespace snakeladder {

// The tuner's search among parameters that have many values. slope_search.cpp says how it works,
// and tuner.hpp what the arguments mean.
class SlopeSearch {
 public:
  SlopeSearch(TuningPoint start, std::vector<std::int64_t> steps, std::int64_t trials,
              std::uint64_t seed);

  void recall(const Trial& trial, double result);
  Trial propose(Trial::Kind kind);
  void observe(double result);
  TuningPoint answer() const;

 private:
  struct OpenTrial {
    Trial trial;
    std::size_t probed;
    TuningPoint centre;
    std::vector<double> costs;  // by parameter: of a move by its radius, as believed then
    double curvature;
  };

  double radius_of(std::size_t parameter) const;
  void set_apart(OpenTrial& open);
  void learn(const OpenTrial& open, double result);
  void learn_curvature(const OpenTrial& open, double result);
  void move_centre(const OpenTrial& open, double result);

  TuningPoint centre_;
  std::vector<std::int64_t> steps_;
  std::int64_t trials_;
  Random random_;
  std::deque<OpenTrial> open_;
  std::int64_t observed_ = 0;
  std::size_t probes_of_one_ = 0;
  Curvature of_all_;
  std::vector<Curvature> of_each_;
  double curvature_;                // of a move in all parameters at once
  std::vector<double> curvatures_;  // its parts
  double mean_square_ = 0.5;        // of recent results
  TuningPoint path_sum_;
  double path_weight_ = 0;
};

}  // namespace snakeladder
