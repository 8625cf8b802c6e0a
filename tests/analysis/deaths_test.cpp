#include "runner/analysis/deaths.hpp"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "runner/analysis/escape.hpp"
#include "tests/engine/games.hpp"
#include "tests/engine/reference.hpp"

namespace snakeladder {
namespace {

// A snake is laid from its tail at (x, y), with a letter for each step to its head.
struct LaidSnake {
  int x;
  int y;
  std::string steps;
};

Direction direction_of_letter(char move) {
  return static_cast<Direction>(command_letters.find(move) % 4);
}

Game game_with(const std::vector<LaidSnake>& snakes,
               const std::vector<std::pair<int, int>>& apples = {}) {
  const Rules rules{.width = 64, .height = 48, .apples = 0};
  Position position{rules.geometry(), {}, {}};
  for (const auto& [x, y, steps] : snakes) {
    Body body{Segment(position.geometry.cell(x, y), direction_of_letter(steps.front()))};
    for (const char step : steps) {
      const Direction way = direction_of_letter(step);
      body.insert(body.begin(), Segment(position.geometry.step(body.front().cell(), way), way));
    }
    position.snakes.push_back(body);
  }
  for (const auto& [x, y] : apples) {
    position.apples.push_back(position.geometry.cell(x, y));
  }
  return {rules, position, Random(1)};
}

std::vector<Order> orders_from(std::string_view moves) {
  std::vector<Order> orders;
  for (const char move : moves) {
    orders.push_back({{direction_of_letter(move), move < 'a'}});
  }
  return orders;
}

// Gives the cause and the kind of seat 0's death, the takers of the cell, and a move that lives.
std::string death_after(const Game& before, std::string_view moves) {
  const std::vector<Order> orders = orders_from(moves);
  Game after = before;
  after.tick(orders);
  const FatalTick death{before, orders, after, 0};
  const std::optional<Command> move = death.living_move();
  return fmt::format("{} {} {:b} {}", name(after.player(0).score.death), name(death.kind()),
                     death.takers(), move ? letter(*move) : '-');
}

TEST(DeathKind, RunningIntoWhatStandsThereIsABlunder) {
  EXPECT_EQ(death_after(game_with({{2, 4, "rr"}, {5, 1, "dddddd"}}), "rd"),
            "collision blunder 0 d");
  EXPECT_EQ(death_after(game_with({{3, 0, "ddrdl"}}), "u"), "self blunder 0 l");
  // The tail stays, since its snake eats.
  EXPECT_EQ(death_after(game_with({{2, 4, "rr"}, {5, 4, "rr"}}, {{8, 4}}), "rr"),
            "collision blunder 0 d");
}

TEST(DeathKind, AFreeCellThatARivalTakesIsContested) {
  EXPECT_EQ(death_after(game_with({{2, 4, "rr"}, {8, 4, "ll"}}), "rl"), "head-on contested 10 d");
  EXPECT_EQ(death_after(game_with({{2, 4, "rr"}, {12, 4, "lllll"}}), "rL"),
            "collision contested 10 d");
  // The rival follows its own tail into the cell.
  EXPECT_EQ(death_after(game_with({{2, 4, "rr"}, {5, 4, "rdl"}}), "ru"), "head-on contested 10 d");
}

TEST(DeathKind, WithoutALivingMoveASnakeIsTrapped) {
  EXPECT_EQ(death_after(game_with({{2, 4, "rr"}, {1, 3, "rrrrddlll"}}), "rd"),
            "collision trapped 0 -");
  // Its only free cell is taken. A snake that can sprint would have been there first.
  const LaidSnake above{1, 3, "rrrrr"};
  const LaidSnake below{1, 5, "rrrrr"};
  EXPECT_EQ(death_after(game_with({{1, 4, "rrrr"}, above, below}), "rdd"), "head-on trapped 10 -");
  EXPECT_EQ(death_after(game_with({{0, 4, "rrrrr"}, above, below}), "rdd"),
            "head-on contested 10 R");
}

// The reference gets no new apples, so it is told of them.
void lay_the_same_apples(Reference& reference, const Game& game) {
  reference.apples.insert(game.new_apples().begin(), game.new_apples().end());
}

// The engine only says in which cell a collision was. The reference decides all else.
DeathKind kind_by_brute_force(const Reference& before, const Game& game, std::vector<Order> orders,
                              Seat seat) {
  const Command standing = game.player(seat).command;
  const std::vector<Order> played = orders;
  const bool could_live = std::ranges::any_of(std::string_view("rdluRDLU."), [&](char move) {
    orders[seat].command = command_after(standing, move);
    Reference tried = before;
    tried.tick(orders);
    return tried.worms[seat].score.death == Death::none;
  });
  if (!could_live) {
    return DeathKind::trapped;
  }
  Reference ended = before;
  ended.tick(played);
  if (const Death death = ended.worms[seat].score.death; death != Death::collision) {
    return death == Death::self ? DeathKind::blunder : DeathKind::contested;
  }
  Game after = game;
  after.tick(played);
  return before.would_stand_in(after.crash(seat).cell, played) ? DeathKind::blunder
                                                               : DeathKind::contested;
}

TEST(DeathKind, AgreesWithABruteForceOnTheReference) {
  std::map<DeathKind, int> seen;
  for (std::uint64_t seed = 1; seed <= 1200; ++seed) {
    WildGame wild(seed);
    Game game = wild.start();
    Reference reference(game);
    while (wild.players <= 6 && !game.over()) {
      const std::vector<Order> orders = wild.orders(game);
      const Game before = game;
      game.tick(orders);
      for (SeatSet dead = before.alive() & ~game.alive(); dead != 0;) {
        if (const Seat seat = pop_seat(dead); died_on_the_board(game.player(seat).score)) {
          const DeathKind kind = FatalTick{before, orders, game, seat}.kind();
          ASSERT_EQ(kind, kind_by_brute_force(reference, before, orders, seat)) << seed;
          ++seen[kind];
        }
      }
      reference.tick(orders);
      lay_the_same_apples(reference, game);
    }
  }
  for (const DeathKind kind : {DeathKind::trapped, DeathKind::contested, DeathKind::blunder}) {
    EXPECT_GT(seen[kind], 50) << name(kind);
  }
}

Episode episode_from(const Game& start, const std::vector<std::string>& ticks) {
  Episode episode{start};
  std::ranges::transform(ticks, std::back_inserter(episode.orders), orders_from);
  return episode;
}

std::string outcome_of(const EscapeSearch& search) {
  return fmt::format("{}{} {}-{}", search.last ? letter(search.last->move) : '-',
                     search.last ? search.last->tick : 0, search.first_undecided,
                     search.last_undecided);
}

// This rival makes a dead end of the cells from (5, 4) to (9, 4), for longer than the margin.
const LaidSnake dead_end{40, 1, fmt::format("{:l>35}ddrrrrrddllllld", "")};

TEST(Escape, LiesAtTheMouthOfADeadEnd) {
  const Episode episode =
      episode_from(game_with({{0, 4, "rr"}, dead_end}), std::vector<std::string>(8, "rd"));
  EXPECT_EQ(outcome_of(find_escape(episode, 0, 100'000)), "d3 0-0");
  // Two turns in each of the ticks 8 to 4 use up this effort, so the earlier ticks stay open.
  EXPECT_EQ(outcome_of(find_escape(episode, 0, 10)), "-0 1-3");
}

TEST(Escape, IsNotAMoveThatOnlyPutsOffTheDeath) {
  const Game inside = game_with({{3, 4, "rr"}, dead_end});
  EXPECT_EQ(death_after(inside, "ud"), "collision blunder 0 r");
  EXPECT_EQ(outcome_of(find_escape(episode_from(inside, {"ud"}), 0, 100'000)), "-0 0-0");
}

TEST(Escape, CountsOnNoRivalRunningIntoTheChangedBody) {
  // The rival went on through the dead snake's place. If it died there, the dead end would open.
  const Game start = game_with({{1, 4, "rrrr"}, dead_end, {20, 30, "rr"}});
  EXPECT_EQ(outcome_of(find_escape(episode_from(start, {"ulr", "rur", "rur"}), 0, 100'000)),
            "-0 0-0");
}

bool can_last_until(int tick, const Game& game, char move) {
  const Player& player = game.player(0);
  const Command command = command_after(player.command, move);
  if (letter(command) != move || game.plan(0, command).sprints != command.sprint) {
    return false;
  }
  Game next = game;
  next.step({&move, 1});
  return next.alive() != 0 && (next.over() || next.ticks() == tick ||
                               std::ranges::any_of(command_letters, [&](char then) {
                                 return can_last_until(tick, next, then);
                               }));
}

TEST(Escape, OfALoneSnakeIsTheLastTickFromWhichItCanLast) {
  int early = 0;
  for (std::uint64_t seed = 1; seed <= 500; ++seed) {
    WildGame wild(seed);
    wild.players = 1;
    wild.rules = {.width = 6, .height = 5, .apples = 6, .start_length = 3, .max_ticks = 99};
    std::vector<Game> games{wild.start()};
    Episode episode{games.front()};
    while (!games.back().over()) {
      Game game = games.back();
      game.tick(episode.orders.emplace_back(wild.orders(game)));
      games.push_back(game);
    }
    const Score& score = games.back().player(0).score;
    if (!died_on_the_board(score)) {
      continue;
    }
    const EscapeSearch search = find_escape(episode, 0, 1'000'000'000);
    ASSERT_TRUE(search.last) << seed;
    const int goal = score.died_at + escape_margin;
    const auto [tick, move] = *search.last;
    EXPECT_TRUE(can_last_until(goal, games[tick - 1], letter(move))) << seed;
    if (tick < score.died_at) {
      ++early;
      for (const char other : command_letters) {
        EXPECT_FALSE(can_last_until(goal, games[tick], other)) << seed;
      }
    }
  }
  EXPECT_GT(early, 10);
}

TEST(KnownKinds, FindsMatchesThatCameOutOfOrder) {
  using Entries = std::vector<KnownKinds::Entry>;
  KnownKinds known;
  known.add(Entries{{MatchId{2}, 0, DeathKind::blunder}, {MatchId{8}, 1, DeathKind::trapped}});
  known.add(Entries{{MatchId{5}, 0, DeathKind::trapped},
                    {MatchId{5}, 3, DeathKind::contested},
                    {MatchId{9}, 0, DeathKind::blunder}});
  std::vector<std::size_t> sizes;
  for (std::int64_t id = 1; id <= 10; ++id) {
    sizes.push_back(known.of(MatchId{id}).size());
  }
  EXPECT_EQ(sizes, (std::vector<std::size_t>{0, 1, 0, 0, 2, 0, 0, 1, 1, 0}));
  EXPECT_EQ(known.of(MatchId{5}).back().kind, DeathKind::contested);
}

}  // namespace
}  // namespace snakeladder
