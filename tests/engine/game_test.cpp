#include <gtest/gtest.h>

#include <numeric>

#include "engine/replay.hpp"
#include "tests/engine/games.hpp"
#include "tests/engine/reference.hpp"

namespace snakeladder {
namespace {

void expect_same(const Game& game, const Reference& reference) {
  for (Seat seat = 0; seat < game.seats(); ++seat) {
    ASSERT_EQ(game.player(seat).score, reference.worms[seat].score) << "seat " << seat;
    if (game.player(seat).score.death == Death::none) {
      Body body;
      for (const auto& part : reference.worms[seat].parts) {
        body.emplace_back(part.cell, part.in);
      }
      ASSERT_EQ(game.player(seat).snake.body(), body);
    }
  }
  ASSERT_EQ(cells_of(game.apples()), std::vector(reference.apples.begin(), reference.apples.end()));
  ASSERT_EQ(game.ferret().pose().cell, reference.ferret);
  ASSERT_EQ(game.ferret().focus(), reference.focus);
}

TEST(Game, AgreesWithTheNaiveRulesAndWithItsOwnBitboards) {
  std::map<Death, int> deaths;
  int crossings = 0;
  for (std::uint64_t seed = 0; seed < 3000; ++seed) {
    WildGame wild(seed);
    Game game = wild.start();
    Reference reference(game);
    while (!game.over()) {
      const auto orders = wild.orders(game);
      game.tick(orders);
      reference.tick(orders);
      reference.apples.insert(game.new_apples().begin(), game.new_apples().end());
      ASSERT_NO_FATAL_FAILURE(expect_same(game, reference)) << "seed " << seed;
      ASSERT_TRUE(game.consistent()) << "seed " << seed;
      const int room = game.geometry().area() - game.occupied().count();
      ASSERT_GE(game.apples().count(), std::min(wild.rules.apples, room));
    }
    for (const Score& score : game.scores()) {
      ++deaths[score.death];
      crossings += score.crossings;
    }
  }
  EXPECT_EQ(deaths.size(), death_names.size());
  EXPECT_GT(crossings, 1000);
}

TEST(Game, SeatOrderNeverMatters) {
  for (std::uint64_t seed = 0; seed < 500; ++seed) {
    WildGame wild(seed);
    const Position position = start_position(wild.rules, wild.players, wild.random);
    std::vector<Seat> moved_to(wild.players);
    std::iota(moved_to.begin(), moved_to.end(), 0);
    wild.random.shuffle<Seat>(moved_to);
    const auto reseat = [&](auto by_seat) {
      auto result = by_seat;
      for (Seat seat = 0; seat < wild.players; ++seat) {
        result[moved_to[seat]] = by_seat[seat];
      }
      return result;
    };
    Game game(wild.rules, position, Random(seed));
    Game reseated(wild.rules, {position.geometry, reseat(position.snakes), {}}, Random(seed));
    while (!game.over()) {
      const auto orders = wild.orders(game);
      game.tick(orders);
      reseated.tick(reseat(orders));
      ASSERT_EQ(reseat(game.scores()), reseated.scores()) << "seed " << seed;
      ASSERT_EQ(game.occupied(), reseated.occupied());
      ASSERT_EQ(game.apples(), reseated.apples());
    }
  }
}

TEST(Replay, PlaysToTheSameEndAndRefusesDamage) {
  for (std::uint64_t seed = 0; seed < 500; ++seed) {
    WildGame wild(seed);
    Game game = wild.start();
    ReplayWriter writer;
    while (!game.over()) {
      const auto orders = wild.orders(game);
      writer.record(game, orders);
      game.tick(orders);
    }
    const auto play = [&](const std::string& replay) {
      Playback playback(wild.rules, wild.players, seed, replay);
      while (playback.advance()) {
      }
      return std::pair(playback.game().scores(), playback.game().ferret().focus());
    };
    const std::string replay = std::move(writer).finish();
    ASSERT_EQ(play(replay), std::pair(game.scores(), game.ferret().focus()));
    ASSERT_THROW(play(replay.substr(0, replay.size() - 1)), std::invalid_argument);
    ASSERT_THROW(play(replay + '\0'), std::invalid_argument);
  }
}

TEST(Start, SnakesAreApartWithRoomAheadEvenOnAFullBoard) {
  for (std::uint64_t seed = 0; seed < 400; ++seed) {
    WildGame wild(seed);
    const Seat players = seed % 2 == 0 ? wild.players : std::min(64, start_capacity(wild.rules));
    const Game game = Game::start(wild.rules, players, seed);
    const Geometry& geometry = game.geometry();
    ASSERT_TRUE(game.consistent());
    for (Seat seat = 0; seat < players; ++seat) {
      const Snake& snake = game.player(seat).snake;
      ASSERT_EQ(snake.length(), wild.rules.start_length);
      const Cell ahead = geometry.step(snake.head(), snake.heading());
      ASSERT_FALSE(game.occupied().test(ahead));
      ASSERT_FALSE(game.occupied().test(geometry.step(ahead, snake.heading())));
      for (const Segment segment : snake.body()) {
        for (const Direction way : all_directions) {
          const Cell beside = geometry.step(segment.cell(), way);
          ASSERT_EQ(game.occupied().test(beside), game.holds(seat, beside));
        }
      }
    }
  }
  EXPECT_THROW(Game::start({.width = 6, .height = 6}, 1, 1), std::invalid_argument);
}

TEST(Start, TheLargestBoardTakesTheMostSnakes) {
  Game game = Game::start({.width = 512, .height = 512, .apples = 500}, 64, 1);
  std::vector<Order> orders;
  for (Seat seat = 0; seat < 64; ++seat) {
    orders.push_back({game.player(seat).command});
  }
  while (!game.over()) {
    game.tick(orders);
  }
  EXPECT_TRUE(game.consistent());
}

TEST(Apples, FallEvenlyOnEmptyAndOnNearlyFullBoards) {
  const Geometry geometry(9, 9);
  for (const int free_cells : {70, 3}) {
    Position position{geometry, {{}}, {}};
    for (int x = 2; x >= 0; --x) {
      position.snakes[0].emplace_back(geometry.cell(x, 0), Direction::right);
    }
    // After one step the snake is on cells 1 to 3, and cell 0 is free.
    for (int number = 4; number < 82 - free_cells; ++number) {
      position.apples.push_back(geometry.numbered(number));
    }
    std::map<Cell, int> hits;
    const int each = 400;
    for (int seed = 0; seed < each * free_cells; ++seed) {
      Game game({.apples = static_cast<int>(position.apples.size()) + 1}, position, Random(seed));
      game.tick(std::array{Order{}});
      ++hits[game.new_apples()[0]];
    }
    ASSERT_EQ(std::ssize(hits), free_cells);
    for (const auto& [cell, count] : hits) {
      EXPECT_NEAR(count, each, 80);
    }
  }
}

TEST(Places, AreSharedByEqualsAndFollowTheKeysInOrder) {
  const std::vector<Score> scores{{.length = 5},
                                  {.length = 5},
                                  {.length = 9, .died_at = 7, .death = Death::self},
                                  {.length = 3, .died_at = 8, .death = Death::exit}};
  const auto places = [&](const RankBy& rank_by) {
    std::vector<int> result;
    for (Seat seat = 0; seat < scores.size(); ++seat) {
      result.push_back(place_of(seat, scores, rank_by));
    }
    return result;
  };
  EXPECT_EQ(places({RankKey::survival, RankKey::length}), (std::vector{1, 1, 4, 3}));
  EXPECT_EQ(places({RankKey::length}), (std::vector{2, 2, 1, 4}));
}

TEST(Random, IsSplitMix64) {
  Random random(0);
  EXPECT_EQ(random.next(), 0xe220a8397b1dcdafU);
  EXPECT_EQ(random.next(), 0x6e789e6aa1b965f4U);
}

}  // namespace
}  // namespace snakeladder
