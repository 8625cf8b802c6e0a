// Sparse and lopsided fields, in which few games decide a rating, and how often intervals hold
// there.
#pragma once

#include <functional>
#include <string>

#include "tests/rating/world.hpp"

namespace snakeladder {

struct HardField {
  std::string name;
  std::function<std::vector<double>(Random&)> elos;
  std::function<void(World&)> play;
  Luck luck{};
};

// Every pair among the bots from `first` up to `end` plays this many groups.
inline void play_round_robin(World& world, std::size_t first, std::size_t end, int groups) {
  for (std::size_t one = first; one < end; ++one) {
    for (std::size_t other = first; other < one; ++other) {
      world.play_groups(one, other, groups);
    }
  }
}

inline std::vector<HardField> hard_fields() {
  const auto normal = [](std::size_t bots, double deviation) {
    return [=](Random& random) { return normal_elos(bots, deviation, random); };
  };
  const auto with_giant = [](double lead) {
    return [=](Random& random) {
      std::vector<double> elos = normal_elos(6, 100, random);
      elos[0] += lead;
      return elos;
    };
  };
  const auto two_pools = [](int linking_groups) {
    return [=](World& world) {
      play_round_robin(world, 0, 3, 60);
      play_round_robin(world, 3, 6, 60);
      world.play_groups(0, 3, linking_groups);
    };
  };
  const auto rounds = [](int count, std::size_t players) {
    return [=](World& world) {
      for (int round = 0; round < count; ++round) {
        world.play_random_round(players);
      }
    };
  };
  const auto round_robin = [](int groups) {
    return [=](World& world) { play_round_robin(world, 0, world.truth.size(), groups); };
  };
  const auto chain = [](World& world) {
    for (std::size_t bot = 1; bot < world.truth.size(); ++bot) {
      world.play_groups(bot - 1, bot, bot % 2 == 0 ? 3 : 120);
    }
  };
  const auto gauntlet = [](World& world) {
    for (std::size_t bot = 1; bot < world.truth.size(); ++bot) {
      world.play_groups(0, bot, 20);
    }
  };
  return {
      {"two pools of 3, linked by 1 group", normal(6, 150), two_pools(1)},
      {"two pools of 3, linked by 1 group, 50% draws",
       normal(6, 150),
       two_pools(1),
       {.draws = 0.5}},
      {"two pools of 3, linked by 3 groups", normal(6, 150), two_pools(3)},
      {"two pools of 3, linked by 5 groups, luck repeated", normal(6, 150), two_pools(5), {1}},
      {"two pools of 3, linked by 20 groups", normal(6, 150), two_pools(20)},
      {"a chain of 5 pairs, linked by 3 groups", normal(10, 100), chain},
      {"32 bots, 2 groups each", normal(32, 300), rounds(2, 2)},
      {"32 bots, 5 groups each", normal(32, 300), rounds(5, 2)},
      {"32 bots, 3 groups each at tables of 8, luck repeated", normal(32, 300), rounds(3, 8), {1}},
      {"6 bots, one 800 above, 30 groups a pair", with_giant(800), round_robin(30)},
      {"6 bots, one 1,100 above, 100 groups a pair", with_giant(1100), round_robin(100)},
      {"6 bots, one 800 above, luck repeated", with_giant(800), round_robin(30), {1}},
      {"6 bots, one 900 above, at tables of 3", with_giant(900), rounds(60, 3)},
      {"8 bots, deviation 700, 10 groups a pair", normal(8, 700), round_robin(10)},
      {"2 bots, deviation 600, 50 groups", normal(2, 600), round_robin(50)},
      {"a gauntlet of 8, deviation 500, 20 groups a pair", normal(8, 500), gauntlet}};
}

// These are shares of all the bots of all the worlds.
struct Coverage {
  double ratings = 0;     // whose interval holds the truth
  double bounds = 0;      // the same, of the bots with a bound alone
  double ranks = 0;       // whose range of ranks holds the truth
  double with_bound = 0;  // that have a bound
};

inline Coverage coverage_of(const HardField& field, int worlds) {
  Coverage sum;
  double all = 0;
  for (int seed = 0; seed < worlds; ++seed) {
    Random random(scramble(seed));
    World world(field.elos(random), field.luck, random.next());
    field.play(world);
    const std::vector<std::size_t> bots = numbers_below(world.truth.size());
    const Rated rated = world.rate({}, bots);
    const std::vector<double> truth = world.true_elos(rated.centre.members());
    for (const std::size_t bot : bots) {
      const bool has_bound = rated.centre.bound(bot) != Bound::none;
      const bool is_covered = rated.covers(bot, truth[bot]);
      const auto rank =
          1 + std::ranges::count_if(truth, [&](double elo) { return elo > truth[bot]; });
      const RankRange range = rank_range(bot, bots, rated.fit, rated.intervals);
      ++all;
      sum.ratings += is_covered ? 1 : 0;
      sum.bounds += has_bound && is_covered ? 1 : 0;
      sum.ranks += rank >= range.best && rank <= range.worst ? 1 : 0;
      sum.with_bound += has_bound ? 1 : 0;
    }
  }
  return {sum.ratings / all, sum.bounds / sum.with_bound, sum.ranks / all, sum.with_bound / all};
}

}  // namespace snakeladder
