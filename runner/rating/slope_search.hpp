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

  void recall(const Trial& trial, const TrialResult& result);
  Trial propose(Trial::Kind kind);
  void observe(const TrialResult& result);
  TuningPoint answer() const;

 private:
  struct OpenTrial {
    Trial trial;
    // A probe of one parameter moves this one.
    std::size_t probed;
    TuningPoint centre;
    std::vector<double> squared_radii;  // by parameter
    // This is the square of the whole move, with each parameter weighed by its part of the
    // curvature.
    double squared_move = 0;
  };

  double radius_of(std::size_t parameter) const;
  double cost_of(const OpenTrial& open) const;
  void set_apart(OpenTrial& open);
  void learn(const OpenTrial& open, const TrialResult& trial_result);
  void learn_curvature(const OpenTrial& open, double result, double weight);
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
  // These are the estimates: for a move in all parameters at once, and each parameter's part of
  // that.
  double curvature_;
  std::vector<double> curvatures_;
  double mean_square_ = 0.5;  // of recent results
  // The answer is the quotient of these two.
  TuningPoint path_sum_;
  double path_weight_ = 0;
};

}  // namespace snakeladder
