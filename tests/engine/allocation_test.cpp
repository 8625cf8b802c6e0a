#include <gtest/gtest.h>

#include "engine/frame.hpp"
#include "tests/engine/games.hpp"

namespace {

thread_local std::size_t allocations = 0;

}  // namespace

// ASan has operators of its own, which check more than these could.
#ifndef __SANITIZE_ADDRESS__
[[gnu::noinline]] void* operator new(std::size_t size) {
  ++allocations;
  return std::malloc(size);
}
[[gnu::noinline]] void operator delete(void* memory) noexcept { std::free(memory); }
[[gnu::noinline]] void operator delete(void* memory, std::size_t /*size*/) noexcept {
  std::free(memory);
}
#endif

namespace snakeladder {
namespace {

// Allocations come only from buffers that double, so there are few in a whole match.
TEST(Game, TicksAndTheirFramesHardlyAllocate) {
#ifdef __SANITIZE_ADDRESS__
  GTEST_SKIP() << "allocations are not counted under ASan";
#endif
  for (std::uint64_t seed = 0; seed < 300; ++seed) {
    WildGame wild(seed);
    Game game = wild.start();
    ASSERT_GT(allocations, 0U) << "the counter is broken";
    Picture picture(game);
    Frame frame(game.geometry(), picture, Encoding::utf8);
    std::size_t in_ticks = 0;
    while (!game.over()) {
      const auto orders = wild.orders(game);
      const std::size_t before = allocations;
      game.tick(orders);
      picture.update(game);
      frame.update(picture);
      in_ticks += allocations - before;
    }
    ASSERT_LE(in_ticks, wild.players <= 4 ? 2 : 8) << "seed " << seed;
  }
}

TEST(Game, ACopyAndAStepOnTheDefaultBoardAllocateNothing) {
#ifdef __SANITIZE_ADDRESS__
  GTEST_SKIP() << "allocations are not counted under ASan";
#endif
  Game game = Game::start({.start_length = 20}, 4, 1);
  const std::size_t before = allocations;
  while (!game.over()) {
    Game copy = game;
    copy.step("R.D.");
    game = copy;
  }
  EXPECT_GT(game.ticks(), 1);
  EXPECT_EQ(allocations, before);
}

}  // namespace
}  // namespace snakeladder
