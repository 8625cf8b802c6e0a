#include "runner/state/state_json.hpp"

#include <gtest/gtest.h>

#include "engine/board_parser.hpp"
#include "engine/frame.hpp"
#include "engine/game_view.hpp"
#include "engine/state_check.hpp"
#include "tests/engine/games.hpp"

namespace snakeladder {
namespace {

using StateJson = nlohmann::ordered_json;

TEST(StateJson, AGameThatGoesThroughJsonInEveryTickEndsTheSame) {
  int debts = 0;
  int visits = 0;
  int crossings = 0;
  for (std::uint64_t seed = 1; seed <= 30; ++seed) {
    WildGame wild(seed);
    Game game = wild.start();
    State carried = game.state();
    while (!game.over()) {
      const auto orders = wild.orders(game);
      Game remade(state_from_json(state_json(carried)), Random(game.ticks()));
      game.reseed(game.ticks());
      game.tick(orders);
      remade.tick(orders);
      carried = remade.state();
      ASSERT_EQ(carried, game.state()) << "seed " << seed << ", tick " << game.ticks();
      debts += game.player(0).owes_segment ? 1 : 0;
    }
    ASSERT_EQ(state_from_json(StateJson::parse(state_json(carried).dump())), carried);
    visits += game.player(0).score.ferret_visits;
    crossings += game.player(0).score.crossings;
  }
  EXPECT_GT(std::min({debts, visits, crossings}), 0);
}

TEST(StateCheck, EveryStateOfARealGamePasses) {
  for (std::uint64_t seed = 31; seed < 200; ++seed) {
    WildGame wild(seed);
    for (Game game = wild.start(); !game.over();) {
      game.tick(wild.orders(game));
      ASSERT_NO_THROW(check_state(game.state())) << "seed " << seed << ", tick " << game.ticks();
    }
  }
}

// Throws a snake onto the board without regard to what lies there.
SeatState random_walk(const Geometry& geometry, Random& random) {
  Body body{Segment(geometry.numbered(int(random.below(geometry.area()))),
                    all_directions[random.below(4)])};
  for (std::uint32_t left = 1 + random.below(14); left > 0; --left) {
    const Direction way = turned(body.front().entered(), random.below(2) * random.below(4));
    body.emplace(body.begin(), geometry.step(body.front().cell(), way), way);
  }
  const auto length = static_cast<int>(body.size());
  return {.body = body,
          .command = {body.front().entered(), random.below(2) == 0},
          .owes_segment = random.below(2) == 0,
          .score = {.length = length, .peak_length = length}};
}

TEST(StateCheck, AMadeUpStateThatPassesCanBeDrawnAndPlayed) {
  Random random(1);
  int passed = 0;
  for (int attempt = 0; attempt < 20'000; ++attempt) {
    State state{{.width = 3 + int(random.below(5)), .height = 3 + int(random.below(5))}};
    const Geometry geometry = state.rules.geometry();
    state.apples.push_back(geometry.numbered(int(random.below(geometry.area()))));
    for (std::uint32_t left = 1 + random.below(2); left > 0; --left) {
      state.seats.push_back(random_walk(geometry, random));
    }
    try {
      check_state(state);
    } catch (const std::invalid_argument&) {
      continue;
    }
    ++passed;
    for (Game game(state, random); game.is_alive(0) && game.ticks() < 6;) {
      ASSERT_TRUE(game.consistent()) << state_json(state);
      ASSERT_NO_THROW(check_state(game.state())) << state_json(state);
      ASSERT_EQ(parse_board(draw_rows(game, 0)).snakes, GameView(game).position_for(0).snakes)
          << state_json(state);
      std::string moves(game.seats(), '.');
      std::ranges::generate(moves, [&] { return command_letters[random.below(8)]; });
      game.step(moves);
    }
  }
  EXPECT_GT(passed, 1000);
}

// After these moves seat 0 lies on [14, 0] to [12, 0], seat 1 on [14, 2] to [12, 2], and seat 2 is
// dead. The cells [3, 0] and [3, 2] have been granted.
StateJson sample_state() {
  const std::vector<std::string> rows{"━═0..............", "━═O..............", "━═O..............",
                                      "................$"};
  Position position = parse_board(rows);
  std::swap(position.snakes[1], position.snakes[2]);
  Game game({.apples = 0}, position, Random(0));
  while (game.ticks() < 12) {
    game.step("rrx");
  }
  return state_json(game.state());
}

std::string refusal_of_state(const StateJson& json) {
  try {
    state_from_json(json);
  } catch (const std::invalid_argument& refusal) {
    return refusal.what();
  }
  return "accepted";
}

TEST(StateJson, ARefusalNamesThePlaceAndTheCause) {
  struct Edit {
    const char* pointer;
    const char* value;
    const char* refusal;
  };
  for (const auto& [pointer, value, refusal] : std::initializer_list<Edit>{
           {"/tick", "12.0", "accepted"},
           {"/snakes/0/tail_entered", "\"Right\"", "accepted"},
           {"", "[]", "state: it must be an object, not an array"},
           {"/version", "2", "state.version: this release reads version 1, not 2"},
           {"/seed", "7", "state: unknown key \"seed\""},
           {"/rules", "{}", "state.rules: the key \"width\" is missing"},
           {"/rules/width", "513", "state.rules.width: it must be a whole number from 3 to 512"},
           {"/rules/play_out", "1", "state.rules.play_out: it must be true or false, not 1"},
           {"/tick", "18446744073709551615", "state.tick: it must be a whole number"},
           {"/snakes", "[]", "state.snakes: a game has 1 to 64, not 0"},
           {"/snakes/1/body/1", "[17, 2]", "state.snakes[1].body[1][0]: it must be a whole"},
           {"/snakes/1/body/1", "[13]", "state.snakes[1].body[1]: a cell is [x, y]"},
           {"/snakes/1/body/2", "[11, 2]", "state.snakes[1].body[2]: it is no neighbour"},
           {"/snakes/1/body/2", "[14, 2]", "state.snakes[1].body[1]: [13, 2] is left the way"},
           {"/snakes/1/body", "[[13, 0], [13, 1], [12, 1]]", "[13, 0] is held by another snake"},
           {"/snakes/1/body", "[[14, 2], [13, 2]]", "body: a living snake has at least 3"},
           {"/snakes/1/tail_entered", "\"left\"", "state.snakes[1].body[2]: [12, 2] is left"},
           {"/snakes/1/command", "\"l\"", "state.snakes[1].command: the snake is heading r"},
           {"/snakes/1/algorithm", "\"left\"", "one of \"left-wall\", \"forgetful\", not \"left\""},
           {"/snakes/1/length", "4", "state.snakes[1].length: it is 4, but the body has 3"},
           {"/snakes/1/peak_length", "2", "state.snakes[1].peak_length: 2 is not from 3"},
           {"/snakes/1/apples", "2147483647", "state.snakes[1].apples: it must be a whole"},
           {"/snakes/1/kills", "2", "state.snakes: they have more kills than deaths"},
           {"/snakes/1/death", "\"self\"", "state.snakes[1].body: a dead snake has none"},
           {"/snakes/1/died_at", "3", "state.snakes[1].died_at: a snake has both"},
           {"/snakes/2/died_at", "13", "state.snakes[2].died_at: 13 is not from 0 to 12"},
           {"/apples", "[[13, 0]]", "state.apples[0]: [13, 0] is held by a snake"},
           {"/apples", "[[1, 1], [1, 1]]", "state.apples[1]: [1, 1] is listed twice"},
           {"/ferret/direction", "[0, 0]", "state.ferret.direction: a direction is"},
           {"/ferret/focus", "[9, 3]", "state.ferret.focus: [9, 3] is neither"},
           {"/ferret/granted/0/seat", "3", "state.ferret.granted: there is no seat 3"},
           {"/ferret/granted/1/cells", "[[3, 0]]", "state.ferret.granted: [3, 0] is listed twice"},
           {"/ferret/pending/0/due", "12", "a pending claim is due from tick 13 to 23"},
           {"/ferret/pending/0/due", "24", "a pending claim is due from tick 13 to 23"},
           {"/ferret/pending/1/cells", "[[4, 0]]", "[4, 0] is due in tick 13 twice"}}) {
    StateJson json = sample_state();
    json[StateJson::json_pointer(pointer)] = StateJson::parse(value);
    const std::string said = refusal_of_state(json);
    EXPECT_NE(said.find(refusal), std::string::npos) << pointer << " = " << value << ": " << said;
  }
}

TEST(StateJson, AValueOfTheWrongKindIsRefusedWhereverItStands) {
  const StateJson sample = sample_state();
  const StateJson leaves = sample.flatten();
  for (const auto& leaf : leaves.items()) {
    for (StateJson::json_pointer at(leaf.key()); !at.empty(); at.pop_back()) {
      StateJson json = sample;
      json[at] = "\xff\x1b";
      const std::string said = refusal_of_state(json);
      EXPECT_TRUE(said.starts_with("state.") && said.find('\x1b') == std::string::npos)
          << at.to_string() << ": " << said;
    }
  }
}

}  // namespace
}  // namespace snakeladder
