#include <gtest/gtest.h>

#include "engine/board_parser.hpp"
#include "engine/bots/bot.hpp"
#include "engine/frame.hpp"
#include "tests/engine/games.hpp"

namespace snakeladder {
namespace {

struct Duel {
  double score = 0;  // of the first bot, from 0 to 1
  std::array<Score, 2> totals;
};

Duel duel(Builtin first, Builtin second, int matches = 200) {
  Duel result;
  const RankBy rank_by{RankKey::survival, RankKey::length, RankKey::ferret_visits};
  for (int seed = 0; seed < matches; ++seed) {
    Game game = Game::start({}, 2, seed);
    const std::array bots{make_bot(first, game.geometry(), seed + 1000),
                          make_bot(second, game.geometry(), seed + 2000)};
    while (!game.over()) {
      game.tick(std::array{Order{bots[0]->decide(game, 0, &game.ferret().pose())},
                           Order{bots[1]->decide(game, 1, &game.ferret().pose())}});
    }
    const auto scores = game.scores();
    result.score +=
        (1.0 + place_of(1, scores, rank_by) - place_of(0, scores, rank_by)) / 2 / matches;
    for (Seat seat = 0; seat < 2; ++seat) {
      result.totals[seat].ferret_visits += scores[seat].ferret_visits;
      result.totals[seat].sprints += scores[seat].sprints;
      result.totals[seat].crossings += scores[seat].crossings;
    }
  }
  return result;
}

TEST(Bots, AreHonestOpponents) {
  const Duel flood = duel(Builtin::flood, Builtin::greedy);
  EXPECT_GT(flood.score, 0.75);
  EXPECT_GT(flood.totals[0].sprints, 0);
  EXPECT_GT(flood.totals[0].crossings, 0);
  EXPECT_GT(duel(Builtin::greedy, Builtin::straight).score, 0.75);
  EXPECT_GT(duel(Builtin::random, Builtin::straight).score, 0.6);
}

TEST(Bots, TheChaserLeadsOnFerretVisits) {
  for (const Builtin other :
       {Builtin::straight, Builtin::random, Builtin::greedy, Builtin::flood}) {
    const Duel result = duel(Builtin::chaser, other, 50);
    EXPECT_GT(result.totals[0].ferret_visits, 2 * result.totals[1].ferret_visits);
  }
}

TEST(Bots, DecideFromThePictureAlone) {
  for (std::uint64_t seed = 0; seed < 300; ++seed) {
    WildGame wild(seed);
    Game game = wild.start();
    const auto kind = static_cast<Builtin>(seed / 5 % builtin_names.size());
    const auto inside = make_bot(kind, game.geometry(), seed);
    const auto outside = make_bot(kind, game.geometry(), seed);
    const Seat seat = wild.players - 1;
    while (!game.over() && (game.alive() & seat_bit(seat)) != 0) {
      const Game seen(wild.rules, parse_board(draw_rows(game, seat)), Random(0));
      auto orders = wild.orders(game);
      orders[seat] = {inside->decide(game, seat, &game.ferret().pose())};
      ASSERT_EQ(orders[seat].command, outside->decide(seen, 0, &game.ferret().pose())) << seed;
      game.tick(orders);
    }
  }
}

}  // namespace
}  // namespace snakeladder
