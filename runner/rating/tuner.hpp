#pragma once

#include <optional>

#include "runner/rating/effects.hpp"
#include "runner/rating/margin_scale.hpp"
#include "runner/rating/move_evidence.hpp"
#include "runner/rating/slope_search.hpp"
#include "runner/rating/value_beliefs.hpp"

namespace snakeladder {

// Searches for the best values of some parameters, by matches between points.
//
// Where a parameter has few values, each of them is rated. The other parameters follow their slope.
// Both kinds vary in the same trials, and each is only luck to the other.
class Tuner {
 public:
  // A trial's lead is a difference of scores, from -1 to 1, or else one of margins in any unit.
  // MarginScale says what an infinite one means.
  enum class Leads : std::uint8_t { scores, margins };

  // `steps` has a number for each parameter: how many steps lead from 0 to 1 if it is an integer,
  // and otherwise 0. `trials` counts those that will be recalled and those that will be proposed.
  Tuner(const TuningPoint& start, const std::vector<std::int64_t>& steps, std::int64_t trials,
        std::uint64_t seed, Leads leads = Leads::scores);

  // Says how many trials may be open at once. It follows from the budget alone, so that the number
  // of slots changes no answer.
  static std::int64_t most_open(std::int64_t trials);

  // Learns from a trial of an earlier search, whose points may lie outside 0 to 1. All such trials
  // must come before the first proposal.
  void recall(const Trial& trial, double lead);

  // The two points always differ.
  Trial propose();
  // Takes the first point's lead in the oldest open trial.
  void observe(double lead);

  // Gives the best guess so far.
  TuningPoint answer() const;
  // Their sizes are in Elo, or in the unit of the margins.
  std::vector<Effects::Effect> effects() const;

 private:
  struct RatedParameter {
    std::size_t place;  // among all parameters
    ValueBeliefs beliefs;

    double share_of(std::size_t value) const;
    // Gives nothing for a share that is none of its values.
    std::optional<std::size_t> value_in(const TuningPoint& point) const;
  };

  TuningPoint sloped_part_of(const TuningPoint& point) const;
  TuningPoint whole_point_of(const TuningPoint& sloped_part) const;
  void try_any_value(Trial& trial);
  void try_closest_rival(Trial& trial) const;
  TrialResult take_lead(const Trial& trial, double lead);
  void learn(const Trial& trial, double result);

  std::vector<RatedParameter> rated_;
  std::vector<std::size_t> sloped_;  // the places of the other parameters
  std::optional<SlopeSearch> slope_search_;
  std::int64_t to_propose_;
  std::int64_t proposed_ = 0;
  Random random_;
  std::deque<Trial> open_;
  Effects effects_;
  Leads leads_;
  // These two serve only for margins.
  MarginScale scale_;
  MoveEvidence evidence_;
};

}  // namespace snakeladder
