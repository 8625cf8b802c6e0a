// The figures of docs/ratings.md: coverage, the ladder against round robin, and the test's errors.
#include <fmt/core.h>

#include "tests/rating/simulation.hpp"

int main() {
  using namespace snakeladder;
  fmt::print("coverage of 95% intervals: 16 bots, 100 random rounds, 400 worlds\n");
  for (const std::size_t players : {2, 4, 8}) {
    const auto coverage = [&](double repeated, double seat_elo) {
      return 100 * mean_coverage({.players = players, .repeated = repeated, .seat_elo = seat_elo},
                                 100, 400);
    };
    fmt::print("  {} players: independent {:.1f}%, dependent {:.1f}%, seat effect {:.1f}%\n",
               players, coverage(0, 0), coverage(0.7, 0), coverage(0, 50));
  }

  fmt::print("matches until Kendall's tau is 0.95: 64 bots, 200 worlds\n");
  const Race round_robin = race_to_tau(false, 200);
  const Race ladder = race_to_tau(true, 200);
  fmt::print("  round robin {} (coverage {:.1f}%), ladder {} (coverage {:.1f}%): {:.0f}%\n",
             round_robin.matches, 100 * round_robin.coverage, ladder.matches, 100 * ladder.coverage,
             100 * ladder.matches / round_robin.matches);

  fmt::print("the sequential test at 0 and 20 Elo, alpha = beta = 5%, 4000 tests each\n");
  fmt::print("  false H1 {:.1f}%, false H0 {:.1f}%\n", 100 * share_of_h1(0, {}, 4000),
             100 - 100 * share_of_h1(20, {}, 4000));
}
