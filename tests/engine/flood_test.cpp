#include "engine/flood.hpp"

#include <gtest/gtest.h>

#include <set>

#include "engine/random.hpp"

namespace snakeladder {
namespace {

TEST(Flood, ReachesWhatACellByCellSearchReaches) {
  Random random(1);
  for (int trial = 0; trial < 1500; ++trial) {
    const int widest = trial % 4 == 0 ? 200 : 32;
    const Geometry geometry(3 + static_cast<int>(random.below(widest - 2)),
                            3 + static_cast<int>(random.below(34)));
    const auto any_cell = [&] {
      return geometry.numbered(static_cast<int>(random.below(geometry.area())));
    };
    Bitboard blocked(geometry);
    for (std::uint32_t walls = random.below(geometry.area()); walls > 0; --walls) {
      blocked.set(any_cell());
    }
    const Cell start = any_cell();
    std::set<Cell> seen{start};
    for (std::vector<Cell> open{start}; !open.empty();) {
      const Cell cell = open.back();
      open.pop_back();
      for (const Direction way : all_directions) {
        const Cell next = geometry.step(cell, way);
        if (!blocked.test(next) && seen.insert(next).second) {
          open.push_back(next);
        }
      }
    }
    Flood flood(geometry, trial % 3 == 0);
    ASSERT_EQ(flood.fill(blocked, start), std::ssize(seen)) << "trial " << trial;
    for (int number = 0; number < geometry.area(); ++number) {
      const Cell cell = geometry.numbered(number);
      ASSERT_TRUE(blocked.test(cell) || flood.reached(cell) == seen.contains(cell));
    }
  }
}

}  // namespace
}  // namespace snakeladder
