#pragma once

#include "runner/analysis/head_to_head.hpp"

namespace snakeladder {

// Draws Kaplan-Meier curves: the chance of being alive after a tick, were the match to go on. A bot
// that outlives its match is censored there. The results are read twice: first for the curves, then
// for their variance over groups.
class Survival {
 public:
  static constexpr int points = 40;

  // `wanted` says for each entrant whether it needs a curve.
  Survival(const std::vector<bool>& wanted, int longest_match);

  void count(GroupRecords group);
  void draw_curves();
  void weigh(GroupRecords group);

  // A curve ends where no match lasted long enough to tell.
  Table table(const RankedBots& ranked) const;

 private:
  struct Step {
    std::int64_t deaths = 0;
    std::int64_t leaving = 0;  // by death or censoring
    // draw_curves fills in the rest.
    std::int64_t at_risk = 0;
    double alive = 1;
    double greenwood = 0;  // the sum of d / (n (n - d)) so far
  };
  struct Curve {
    std::vector<Step> steps;
    std::vector<double> variances;   // of log(alive), at each point
    std::vector<double> greenwoods;  // at each point
    std::int64_t groups = 0;
  };

  // A step is one tick, unless some match has over 2,000 ticks.
  std::size_t step_of(int tick) const { return (tick + ticks_per_step_ - 1) / ticks_per_step_; }

  int ticks_per_step_;
  std::vector<std::size_t> point_steps_;
  std::vector<Curve> curves_;  // by entrant; without steps if not wanted
};

}  // namespace snakeladder
