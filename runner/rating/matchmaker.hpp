#pragma once

#include <algorithm>

#include "engine/random.hpp"
#include "runner/rating/fit.hpp"

namespace snakeladder {

// Chooses a ladder's tables so that its order settles in few matches: first the bot whose place a
// match would make surest, then opponents near its rating. A new bot is the least sure of all, so
// it is placed first.
class Matchmaker {
 public:
  Matchmaker(std::size_t players, std::uint64_t seed) : players_(players), random_(seed) {}

  // The entrants that may be seated: at least a table of them.
  void set_active(std::vector<std::size_t> entrants);
  // Takes the ratings of a fit, which may know fewer entrants than are active by now.
  void adopt(const PairTotals& totals, const Fit& fit);
  // Moves ratings a little, so that they follow the results between two fits.
  void observe(std::span<const Placing> placings);

  std::vector<std::size_t> next_table();

 private:
  struct Belief {
    double strength = 0;
    double information = 0;  // from its results, and the prior
    double promised = 0;     // by matches that are still being played
    double crowding = 1;     // how many others it might yet change places with

    double variance() const { return 1 / (information + promised); }
    double need() const { return crowding * variance() * variance(); }
  };

  void sort_active();
  double normal();
  std::size_t nearest_free(double strength, std::span<const std::size_t> seated);

  std::size_t players_;
  Random random_;
  std::vector<Belief> beliefs_;
  std::vector<std::size_t> active_;  // weakest first, as of the last fit
};

// Whether enough has been played since the last fit for another to be worth its time.
constexpr bool refit_is_due(std::int64_t matches, std::int64_t at_last_fit, std::size_t entrants) {
  return matches - at_last_fit >=
         std::max<std::int64_t>(static_cast<std::int64_t>(entrants), at_last_fit / 50);
}

}  // namespace snakeladder
