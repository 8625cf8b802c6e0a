#pragma once

#include <span>
#include <utility>
#include <vector>

#include "engine/random.hpp"
#include "runner/rating/small_system.hpp"
#include "runner/rating/symmetric_game.hpp"

namespace snakeladder {

// A bot's score against some opponents, less one half.
struct MeasuredLead {
  std::size_t bot;
  Lineup opponents;
  double lead;
  double variance;  // which luck gives it
};

// Predicts the leads at the lineups that were not played. A bot's lead is a sum of features, each
// with a weight: a constant, and for each bot its share of the opponents, and its share of the
// pairs of opponents. So a kind of opponent may be harmless alone and deadly in a crowd.
//
// No game is just like that. The misfit is how far the true leads lie from the model's.
class PayoffModel {
 public:
  // The leads must outlive the model.
  PayoffModel(std::size_t bots, std::size_t players, std::span<const MeasuredLead> measured);

  // Gives the weights by bot. With `luck`, they are drawn from their uncertainty, misfit included.
  NumberRows weights(Random* luck) const;
  double lead_at(const MeasuredLead& place, const NumberRows& weights) const;
  // Gives the part of the estimate that goes to a measured lead. The rest goes to the prediction.
  double trust_in(const MeasuredLead& measured) const;
  // Adds the predictions for all lineups, played or not, each times `scale`.
  void add_to(SymmetricGame& game, const NumberRows& weights, double scale) const;

  // This is the part of a bot's lead against a mixture that rests on the model.
  struct Guess {
    double part = 0;  // from 0 to 1
    double variance = 0;
  };
  std::vector<Guess> guesses_against(std::span<const double> shares) const;

 private:
  // These are the features that are not 0, each with its number.
  using Features = std::vector<std::pair<std::size_t, double>>;

  Features features_of(const Lineup& opponents) const;
  void fit();
  double better_misfit() const;

  std::size_t bots_;
  std::size_t players_;
  std::span<const MeasuredLead> measured_;
  // Against a mixture, the mean of each feature is the chance_of_seating of its entry here.
  std::vector<Lineup> powers_;
  double misfit_;  // as a variance
  // These three are by bot.
  NumberRows weights_;
  std::vector<NumberRows> covariances_;
  std::vector<NumberRows> roots_of_covariances_;
};

}  // namespace snakeladder
