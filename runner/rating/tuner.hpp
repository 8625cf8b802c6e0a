#pragma once

#include <deque>

#include "engine/random.hpp"
#include "runner/rating/curvature.hpp"
#include "runner/rating/effects.hpp"

namespace snakeladder {

// Searches for the best values of some parameters by matches between nearby points. Each parameter
// runs from 0 to 1 here. tuner.cpp says how.
class Tuner {
 public:
  using Point = std::vector<double>;
  struct Trial {
    Point first;
    Point second;
  };

  // `steps`: by parameter, how many there are from 0 to 1 if it is an integer, and otherwise 0.
  Tuner(Point start, std::vector<std::int64_t> steps, std::int64_t trials, std::uint64_t seed);

  // How many trials may be open at once at little loss.
  static std::int64_t most_open(std::int64_t trials);

  Trial propose();
  // Of the oldest open trial: from -1, if its first point lost everything, to 1.
  void observe(double result);

  // The best guess so far.
  Point answer() const;
  const Effects& effects() const { return effects_; }

 private:
  enum class Kind : std::uint8_t { slope, probe_all, probe_one };
  struct OpenTrial {
    Trial trial;
    Kind kind;
    std::size_t probed;
    Point centre;
    Point costs;  // by parameter: of a move by its radius, as believed then
    double curvature;
  };

  Kind next_kind() const;
  double radius_of(std::size_t parameter) const;
  void learn_curvature(const OpenTrial& open, double result);
  void move_centre(const OpenTrial& open, double result);

  Point centre_;
  std::vector<std::int64_t> steps_;
  std::int64_t trials_;
  Random random_;
  std::deque<OpenTrial> open_;
  std::int64_t proposed_ = 0;
  std::int64_t observed_ = 0;
  std::size_t probes_of_one_ = 0;
  Curvature of_all_;
  std::vector<Curvature> of_each_;
  double curvature_;          // of a move in all parameters at once
  Point curvatures_;          // its parts
  double mean_square_ = 0.5;  // of recent results
  Point path_sum_;
  double path_weight_ = 0;
  Effects effects_;
};

}  // namespace snakeladder
