// A game as a value: its copies, its state, and a tracker's game that follows its frames.
#include <gtest/gtest.h>

#include <sstream>

#include "engine/board_parser.hpp"
#include "engine/frame.hpp"
#include "engine/play.hpp"
#include "tests/engine/games.hpp"

namespace snakeladder {
namespace {

TEST(GameValue, ACopyPlaysOnAlikeAndLeavesTheOriginalAlone) {
  // Assigning to one game over and over covers every change between small and large boards.
  Game assigned = Game::start({}, 1, 0);
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    WildGame wild(seed);
    Game game = wild.start();
    while (!game.over()) {
      const State before = game.state();
      const auto orders = wild.orders(game);
      Game copy = game;
      assigned = game;
      copy.tick(orders);
      assigned.tick(orders);
      ASSERT_EQ(game.state(), before) << "seed " << seed;
      game.tick(orders);
      ASSERT_EQ(copy.state(), game.state()) << "seed " << seed;
      ASSERT_EQ(assigned.state(), game.state()) << "seed " << seed;
    }
  }
}

TEST(GameValue, AGameMadeAnewFromItsStateInEveryTickEndsTheSame) {
  int visits = 0;
  for (std::uint64_t seed = 0; seed < 300; ++seed) {
    WildGame wild(seed);
    Game game = wild.start();
    Game remade = game;
    while (!game.over()) {
      const auto orders = wild.orders(game);
      remade = Game(remade.state(), Random(0));
      ASSERT_TRUE(remade.consistent()) << "seed " << seed;
      remade.set_apples_wanted(0);
      remade.tick(orders);
      game.tick(orders);
      for (const Cell apple : game.new_apples()) {
        remade.add_apple(apple);
      }
      ASSERT_EQ(remade.state(), game.state()) << "seed " << seed;
    }
    visits += game.player(0).score.ferret_visits;
  }
  EXPECT_GT(visits, 100);
}

TEST(GameValue, ASnakeOutgrowsItsRingAndStaysWhole) {
  Game game = Game::start({.width = 40, .height = 40, .apples = 1600}, 1, 1);
  const Direction first = game.player(0).snake.heading();
  // It fills 30 lines one after another, and finds an apple in every cell.
  for (int tick = 0; tick < 30 * 30; ++tick) {
    const Direction along = tick / 30 % 2 == 0 ? first : opposite(first);
    game.tick(std::array{Order{{tick % 30 == 29 ? turned(first, 1) : along, false}}});
  }
  EXPECT_EQ(game.player(0).snake.body().size(), 905U);
  EXPECT_TRUE(game.consistent());
}

TEST(GameValue, ABadStepIsRefusedAndChangesNothing) {
  Game game = Game::start({}, 2, 1);
  const State before = game.state();
  for (const char* moves : {"", ".", "...", "r?", "\x12.", "\xf2."}) {
    EXPECT_THROW(game.step(moves), std::invalid_argument) << moves;
  }
  EXPECT_EQ(game.state(), before);
}

TEST(GameValue, AStartOutOfRangeIsRefused) {
  EXPECT_THROW(Game::start({.start_length = 0}, 2, 1), std::invalid_argument);
  EXPECT_THROW(Game::start({.width = 1000}, 2, 1), std::invalid_argument);
  EXPECT_THROW(Game::start({}, 0, 1), std::invalid_argument);
  EXPECT_THROW(Game::start({.width = 200, .height = 200}, 65, 1), std::invalid_argument);
}

TEST(SmallVector, TakesItsOwnItemWhileItGrows) {
  SmallVector<std::string, 2> texts;
  texts.push_back(std::string(40, 'a'));
  while (texts.size() < 40) {
    texts.push_back(texts[0]);
  }
  EXPECT_EQ(std::count(texts.begin(), texts.end(), std::string(40, 'a')), 40);
}

// Gives the real seat of each of a tracker's seats, from the first frame.
std::vector<Seat> real_seats(const Game& game, const Game& tracked) {
  std::vector<Seat> seats;
  for (Seat seat = 0; seat < tracked.seats(); ++seat) {
    for (Seat real = 0; real < game.seats(); ++real) {
      if (game.is_alive(real) &&
          game.player(real).snake.head() == tracked.player(seat).snake.head()) {
        seats.push_back(real);
      }
    }
  }
  return seats;
}

TEST(Tracker, WorksOutDebtsScoresAndTheFerretFromFramesAlone) {
  int debts = 0;
  int deaths_seen = 0;
  for (std::uint64_t seed = 0; seed < 600; ++seed) {
    WildGame wild(seed);
    Game game = wild.start();
    const Seat own = seed % wild.players;
    Tracker tracker;
    std::vector<Seat> seats;
    while (!game.over() && game.is_alive(own)) {
      const Game& tracked = tracker.follow(parse_board(draw_rows(game, own)));
      if (seats.empty()) {
        seats = real_seats(game, tracked);
      }
      ASSERT_EQ(tracked.ticks(), game.ticks()) << "seed " << seed;
      ASSERT_FALSE(tracked.over()) << "seed " << seed;
      ASSERT_EQ(tracked.ferret().pose(), game.ferret().pose()) << "seed " << seed;
      for (Seat seat = 0; seat < seats.size(); ++seat) {
        const Player& real = game.player(seats[seat]);
        Score known = real.score;
        known.kills = 0;
        known.death = known.death == Death::none ? Death::none : Death::exit;
        ASSERT_EQ(tracked.player(seat).score, known) << "seed " << seed;
        ASSERT_EQ(tracked.player(seat).owes_segment, real.owes_segment) << "seed " << seed;
        debts += real.owes_segment ? 1 : 0;
        deaths_seen += known.death == Death::none ? 0 : 1;
      }
      auto orders = wild.orders(game);
      for (Order& order : orders) {
        order.algorithm = Algorithm::left_wall;
      }
      game.tick(orders);
    }
  }
  EXPECT_GT(debts, 1000);
  EXPECT_GT(deaths_seen, 1000);
}

TEST(Tracker, LearnsADebtFromTheFirstSprintAndStartsAnewAtAFrameThatCannotFollow) {
  Game game = Game::start({.apples = 0, .start_length = 9}, 1, 1);
  game.set_owes_segment(0, true);
  Tracker tracker;
  tracker.follow(GameView(game).position_for(0));
  game.tick(std::array{Order{{game.player(0).snake.heading(), true}}});
  const Game& tracked = tracker.follow(GameView(game).position_for(0));
  EXPECT_EQ(tracked.player(0).score, game.player(0).score);
  EXPECT_FALSE(tracked.player(0).owes_segment);

  const Game other = Game::start({.width = 9}, 2, 2);
  const Game& anew = tracker.follow(GameView(other).position_for(0));
  EXPECT_EQ(anew.ticks(), 0);
  EXPECT_EQ(anew.occupied(), other.occupied());
}

TEST(Play, RefusesAParameterThatIsNoNumber) {
  EXPECT_THROW(MatchTerms("match flag=true").number("flag", 1), std::invalid_argument);
}

TEST(Play, SpeaksTheProtocolOfAKeptBot) {
  const std::string board = "5\n3\nferret 4 2 0 1 7\n━═0$.\n.....\n.....\n\n";
  std::istringstream input("match seed=5 max_ticks=9 move_ms=1 turn=2\n" + board +
                           "ferret 4 1 0 1 7\n━━═0.\n.....\n.....\n\nend\n" +
                           "match seed=6 max_ticks=9 move_ms=1\n" + board);
  std::ostringstream output;
  play_matches(
      [](const MatchTerms& terms) {
        return [terms](const Game& game, Seat seat) {
          EXPECT_EQ(game.rules().max_ticks, 9);
          EXPECT_EQ(game.player(seat).score.ferret_visits, 7);
          EXPECT_EQ(game.ferret().pose().cell, game.geometry().cell(4, 2 - game.ticks()));
          EXPECT_EQ(game.player(seat).algorithm == Algorithm::forgetful, game.ticks() == 1);
          return "f" + std::to_string(terms.seed() + int(terms.number("turn", 0)) + game.ticks());
        };
      },
      input, output);
  EXPECT_EQ(output.str(), "utf8\nf7f8ready\nf6");
}

}  // namespace
}  // namespace snakeladder
