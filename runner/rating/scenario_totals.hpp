#pragma once

#include "runner/rating/pair_totals.hpp"

namespace snakeladder {

// The totals of each scenario, and their sum when every scenario that has played counts equally.
class ScenarioTotals {
 public:
  explicit ScenarioTotals(std::size_t entrants = 0) : each_(1, PairTotals(entrants)), sizes_(1) {}

  void grow(std::size_t entrants);
  void add(std::size_t scenario, std::span<const Placing> placings);
  // Adds all that the other has to one scenario.
  void add(std::size_t scenario, const ScenarioTotals& other);

  std::span<const PairTotals> each() const { return each_; }
  // Gives the sum of the weights of all the pairs that were played in the scenario.
  double size_of(std::size_t scenario) const {
    return scenario < sizes_.size() ? sizes_[scenario] : 0;
  }
  bool has_several() const;
  // Gives a weight for each scenario. They are scaled so that the sum holds as much information as
  // it seems to: the weighted totals and their variance grow alike. A scenario on its own has 1.
  std::vector<double> weights() const;
  // The result is valid until the next call that is not const.
  const PairTotals& sum();

 private:
  void make_room_for(std::size_t scenario);

  std::vector<PairTotals> each_;
  std::vector<double> sizes_;
  PairTotals sum_;
};

// Gives the weight of all the pairs of one match.
constexpr double match_weight(std::size_t players) {
  return pair_weight(players) * static_cast<double>(players) * static_cast<double>(players - 1) / 2;
}

}  // namespace snakeladder
