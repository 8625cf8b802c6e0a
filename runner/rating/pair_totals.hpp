#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "runner/rating/pair_table.hpp"

namespace snakeladder {

struct Placing {
  std::size_t entrant = 0;
  double place = 0;  // lower is better
};

constexpr double score_against(double place, double other_place) {
  if (place == other_place) {
    return 0.5;
  }
  return place < other_place ? 1 : 0;
}

// Says whether two different bots sit at the table.
inline bool has_rivals(std::span<const Placing> placings) {
  return std::ranges::any_of(
      placings, [&](const Placing& one) { return one.entrant != placings.front().entrant; });
}

// This weight keeps the pairs of one match from counting as that many independent duels.
constexpr double pair_weight(std::size_t players) { return 3.0 / static_cast<double>(players + 1); }

// Calls visit(first, second, score of the first, weight) for each pair of a match. A pair of
// copies of one bot says nothing about its strength, and is left out.
template <typename Visit>
void for_each_pair(std::span<const Placing> placings, Visit visit) {
  const double weight = pair_weight(placings.size());
  for (std::size_t first = 0; first < placings.size(); ++first) {
    for (std::size_t second = first + 1; second < placings.size(); ++second) {
      if (placings[first].entrant != placings[second].entrant) {
        visit(placings[first].entrant, placings[second].entrant,
              score_against(placings[first].place, placings[second].place), weight);
      }
    }
  }
}

// For each bot, this lists the bots that a link leads to.
using Neighbours = std::vector<std::vector<std::uint32_t>>;

// Walks depth first from `start` over the bots that are not yet `seen`. It appends each of them to
// `finished` once it has seen all that the bot leads to.
void walk_from(std::size_t start, const Neighbours& neighbours, std::vector<bool>& seen,
               std::vector<std::size_t>& finished);

// All that the fit needs of the results: each bot's weighted score against each other.
class PairTotals {
 public:
  struct Scores {
    double first = 0;
    double second = 0;

    double weight() const { return first + second; }
  };

  explicit PairTotals(std::size_t entrants = 0) { grow(entrants); }

  void grow(std::size_t entrants) { size_ = std::max(size_, entrants); }

  // Returns the number of pairs that counted.
  std::size_t add(std::span<const Placing> placings) {
    std::size_t added = 0;
    for_each_pair(placings, [&](std::size_t one, std::size_t other, double score, double weight) {
      Scores& scores = pairs_.at(one, other);
      (one < other ? scores.first : scores.second) += weight * score;
      (one < other ? scores.second : scores.first) += weight * (1 - score);
      ++added;
    });
    return added;
  }

  // Adds the weighted totals of another field of the same bots.
  void add(const PairTotals& other, double weight) {
    for (const auto& [first, second, scores] : other.pairs_.entries()) {
      Scores& sum = pairs_.at(first, second);
      sum = {sum.first + weight * scores.first, sum.second + weight * scores.second};
    }
  }

  std::size_t size() const { return size_; }
  // Gives the pairs that have met.
  auto pairs() const { return pairs_.entries(); }

  // Links each bot to those that it has met. A `by_score` of 1 keeps only those that it has won or
  // drawn against, and -1 those that it has lost or drawn against.
  Neighbours neighbours(int by_score) const;
  // Says which bots a chain of such links leads to from this one.
  std::vector<bool> reached_from(std::size_t bot, int by_score = 0) const;

 private:
  std::size_t size_ = 0;
  PairTable<Scores> pairs_;
};

}  // namespace snakeladder
