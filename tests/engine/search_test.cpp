#include "engine/search/search.hpp"

#include <gtest/gtest.h>

#include "engine/board_parser.hpp"
#include "engine/bots/bot.hpp"
#include "engine/bots/settings.hpp"
#include "tests/engine/games.hpp"

namespace snakeladder {
namespace {

Game game_drawn_as(const std::vector<std::string>& rows) {
  return {{.apples = 0}, parse_board(rows), Random(0)};
}

// The first bot is the search, with these settings.
Game played_by(const Rules& rules, const std::vector<Builtin>& others, std::uint64_t seed,
               const BuiltinSettings& settings = {}) {
  Game game = Game::start(rules, others.size() + 1, seed);
  std::vector<std::unique_ptr<Bot>> bots;
  bots.push_back(make_bot(Builtin::search, game.geometry(), seed, &settings));
  for (const Builtin other : others) {
    bots.push_back(make_bot(other, game.geometry(), seed + bots.size()));
  }
  std::vector<Order> orders(game.seats());
  while (!game.over()) {
    for (SeatSet rest = game.alive(); rest != 0;) {
      const Seat seat = pop_seat(rest);
      orders[seat] = {bots[seat]->decide(game, seat, nullptr)};
    }
    game.tick(orders);
  }
  return game;
}

int wins_of_search(const Rules& rules, const std::vector<Builtin>& others, int matches) {
  int wins = 0;
  for (int seed = 0; seed < matches; ++seed) {
    const std::vector<Score> scores = played_by(rules, others, seed).scores();
    wins += place_of(0, scores, {RankKey::survival, RankKey::length}) == 1 ? 1 : 0;
  }
  return wins;
}

TEST(Search, BeatsFloodInDuelsAndInACrowd) {
  EXPECT_GE(wins_of_search({}, {Builtin::flood}, 10), 9);
  EXPECT_GE(wins_of_search({.width = 12, .height = 12, .apples = 2}, {Builtin::flood}, 10), 9);
  EXPECT_GE(wins_of_search({.width = 20, .height = 20, .max_ticks = 200},
                           {Builtin::flood, Builtin::flood, Builtin::flood}, 10),
            6);
}

TEST(Search, FetchesALoneAppleFromFarAway) {
  const Game game = played_by({.width = 120, .height = 120, .apples = 1}, {}, 1);
  // The mean way to an apple is 60 steps.
  EXPECT_GE(game.player(0).score.apples, 12);
}

// Says whether this move of seat 0 kills seat 1 and spares seat 0, whatever seat 1 does.
bool wins_at_once(const Game& game, Command move) {
  return std::ranges::all_of(command_letters, [&](char reply) {
    Game next = game;
    next.step(std::string{letter(move), reply});
    return next.alive() == seat_bit(0);
  });
}

TEST(Search, NeverMissesAWinInOneMove) {
  int chances = 0;
  int by_sprint = 0;
  for (std::uint64_t seed = 0; seed < 20000; ++seed) {
    WildGame wild(seed);
    wild.rules = {.width = 8, .height = 7, .apples = 12, .start_length = 6};
    wild.players = 2;
    for (Game game = wild.start(); !game.over(); game.tick(wild.orders(game))) {
      if (std::ranges::none_of(command_letters, [&](char move) {
            return wins_at_once(game, command_after(game.player(0).command, move));
          })) {
        continue;
      }
      Game seen = game;
      seen.set_apples_wanted(0);
      const Command chosen = Search(game.geometry(), {}).choose(seen);
      // Meeting head-on as the longer snake wins as well.
      for (const char reply : command_letters) {
        Game next = game;
        next.step(std::string{letter(chosen), reply});
        ASSERT_EQ(place_of(0, next.scores(), {RankKey::survival, RankKey::length}), 1) << seed;
      }
      ++chances;
      by_sprint += chosen.sprint ? 1 : 0;
    }
  }
  EXPECT_GT(chances, 100);
  EXPECT_GT(by_sprint, 0);
}

TEST(Search, TakesTheLastApplesEvenIntoATrap) {
  // Going up leads into a pocket of the rival's body, from which there is no way out.
  const std::vector<std::string> rows{"............",  //
                                      ".....┏━┓....",  //
                                      "..━━━┛$┗═O..",  //
                                      "......0.....",  //
                                      "......║.....",  //
                                      "......┗━━━━┓",  //
                                      "..........━┛"};
  const auto move_with = [&](int ticks_left) {
    const Game game({.apples = 0, .max_ticks = ticks_left}, parse_board(rows), Random(0));
    return letter(Search(game.geometry(), {}).choose(game));
  };
  EXPECT_NE(move_with(100), 'u');
  EXPECT_EQ(move_with(1), 'u');
}

TEST(Search, PlaysWithEverySettingAtEitherEndOfItsRange) {
  for (std::uint64_t seed = 0; seed < 40; ++seed) {
    WildGame wild(seed);
    BuiltinSettings settings;
    for (const auto& param : search_params) {
      settings.search.*param.value = wild.roll(2) == 0 ? param.least : param.most;
    }
    settings.search.nodes = std::min(settings.search.nodes, 100.0);
    wild.rules.max_ticks = 20;
    const Game game =
        played_by(wild.rules, std::vector(wild.players - 1, Builtin::random), seed, settings);
    ASSERT_TRUE(game.consistent()) << "seed " << seed;
  }
}

TEST(Surveyor, LetsASnakeCrossItsOwnBodyButNotAnother) {
  const Game game = game_drawn_as({".........",  //
                                   "━━━━━━┓..",  //
                                   "....O.┃..",  //
                                   "....║.┃..",  //
                                   "....┃0╝..",  //
                                   ".........",  //
                                   "........."});
  Surveyor surveyor(game.geometry());
  // Seat 0 goes up, down, and left onto a tail. Seat 1 cannot go up.
  EXPECT_EQ(surveyor.survey(game, 1)[0].cells, 3);
  EXPECT_EQ(surveyor.survey(game, 1)[1].cells, 2);

  const Game alone = game_drawn_as({"..$......",  //
                                    "━━━━┓....",  //
                                    "..0═┛....",  //
                                    ".........",  //
                                    "........."});
  EXPECT_EQ(Surveyor(alone.geometry()).survey(alone, 1)[0].nearest_apple, 1);
}

}  // namespace
}  // namespace snakeladder
