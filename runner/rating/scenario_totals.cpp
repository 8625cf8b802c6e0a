#include "runner/rating/scenario_totals.hpp"

#include <algorithm>

namespace snakeladder {

void ScenarioTotals::grow(std::size_t entrants) {
  for (PairTotals& totals : each_) {
    totals.grow(entrants);
  }
}

void ScenarioTotals::make_room_for(std::size_t scenario) {
  while (each_.size() <= scenario) {
    each_.emplace_back(each_.front().size());
    sizes_.push_back(0);
  }
}

void ScenarioTotals::add(std::size_t scenario, const ScenarioTotals& other) {
  make_room_for(scenario);
  for (std::size_t part = 0; part < other.each_.size(); ++part) {
    each_[scenario].add(other.each_[part], 1);
    sizes_[scenario] += other.sizes_[part];
  }
}

void ScenarioTotals::add(std::size_t scenario, std::span<const Placing> placings) {
  make_room_for(scenario);
  const std::size_t pairs = each_[scenario].add(placings);
  sizes_[scenario] += pair_weight(placings.size()) * static_cast<double>(pairs);
}

bool ScenarioTotals::has_several() const {
  return std::ssize(sizes_) - std::ranges::count(sizes_, 0) > 1;
}

std::vector<double> ScenarioTotals::weights() const {
  double played = 0;
  double inverses = 0;
  for (const double size : sizes_) {
    played += size > 0 ? 1 : 0;
    inverses += size > 0 ? 1 / size : 0;
  }
  std::vector<double> weights(sizes_.size());
  std::ranges::transform(sizes_, weights.begin(), [&](double size) {
    return size > 0 && played > 1 ? played / inverses / size : 1;
  });
  return weights;
}

const PairTotals& ScenarioTotals::sum() {
  if (!has_several()) {
    return each_[std::ranges::max_element(sizes_) - sizes_.begin()];
  }
  sum_ = PairTotals(each_.front().size());
  const std::vector<double> by_scenario = weights();
  for (std::size_t scenario = 0; scenario < each_.size(); ++scenario) {
    sum_.add(each_[scenario], by_scenario[scenario]);
  }
  return sum_;
}

}  // namespace snakeladder
