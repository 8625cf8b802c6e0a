#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

namespace snakeladder {

// The fit holds several square matrices of this side.
constexpr std::size_t most_rated = 5000;

struct Placing {
  std::size_t entrant = 0;
  double place = 0;  // lower is better
};

using MatchVisitor = std::function<void(std::int64_t group, std::span<const Placing> placings)>;
// Gives the same matches each time that it is called, those of a group together.
using MatchSource = std::function<void(const MatchVisitor&)>;

constexpr double score_against(double place, double other_place) {
  if (place == other_place) {
    return 0.5;
  }
  return place < other_place ? 1 : 0;
}

// Calls visit(first, second, score of the first, weight) for each pair of a match. The weight
// keeps a match of many bots from counting as that many independent duels.
template <typename Visit>
void for_each_pair(std::span<const Placing> placings, Visit visit) {
  const double weight = 3.0 / static_cast<double>(placings.size() + 1);
  for (std::size_t first = 0; first < placings.size(); ++first) {
    for (std::size_t second = first + 1; second < placings.size(); ++second) {
      visit(placings[first].entrant, placings[second].entrant,
            score_against(placings[first].place, placings[second].place), weight);
    }
  }
}

// All that the fit needs of the results: each bot's weighted score against each other.
class PairTotals {
 public:
  explicit PairTotals(std::size_t entrants = 0) { grow(entrants); }

  // Throws std::invalid_argument past most_rated.
  void grow(std::size_t entrants);

  void add(std::span<const Placing> placings) {
    for_each_pair(placings,
                  [&](std::size_t first, std::size_t second, double score, double weight) {
                    scores_[first * size_ + second] += weight * score;
                    scores_[second * size_ + first] += weight * (1 - score);
                  });
  }

  std::size_t size() const { return size_; }
  double score(std::size_t bot, std::size_t other) const { return scores_[bot * size_ + other]; }
  double weight(std::size_t bot, std::size_t other) const {
    return score(bot, other) + score(other, bot);
  }

  // Which bots a chain of matches leads to from this one. `by_score`: only through those that
  // each has scored against (1) or been scored against by (-1).
  std::vector<bool> reached_from(std::size_t bot, int by_score = 0) const;

 private:
  std::size_t size_ = 0;
  std::vector<double> scores_;
};

}  // namespace snakeladder
