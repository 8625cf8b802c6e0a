#include "runner/check/position_check.hpp"

#include "engine/bots/senses.hpp"
#include "runner/base/console.hpp"
#include "runner/base/interrupts.hpp"
#include "runner/base/progress.hpp"
#include "runner/base/strings.hpp"
#include "runner/check/recording.hpp"
#include "runner/match/forfeit.hpp"
#include "runner/match/lone_worker.hpp"
#include "runner/positions/position_file.hpp"
#include "runner/state/placed_json.hpp"

namespace snakeladder {
namespace {

using Json = nlohmann::ordered_json;

// Every position has the same seed, so that a bot's answer does not depend on the other lines.
constexpr std::uint64_t seed_of_positions = 1;

// Tells whether a list of moves holds the one that a snake makes under this command. No snake moves
// backwards, so such a letter in the list stands for nothing.
bool lists_move(std::string_view moves, const Player& player, Command command) {
  const bool can_sprint = player.snake.length() > Snake::longest_without_sprint;
  return std::ranges::any_of(moves, [&](char move) {
    const Command listed = command_after(player.command, move);
    const bool points_backwards = move != '.' && letter(listed) != move;
    return !points_backwards && listed.direction == command.direction &&
           (listed.sprint == command.sprint || !can_sprint);
  });
}

bool passes(const PositionTest& test, const Player& player, Command command) {
  return (!test.allow || lists_move(*test.allow, player, command)) &&
         (!test.avoid || !lists_move(*test.avoid, player, command));
}

void warn_if_no_move_matters(const PositionTest& test, const Player& player) {
  int passing = 0;
  int failing = 0;
  for (const Direction way : ways_on(player.snake.heading())) {
    for (const bool sprint : {false, true}) {
      ++(passes(test, player, {way, sprint}) ? passing : failing);
    }
  }
  if (passing == 0 || failing == 0) {
    say("warning: in line {}, {} move passes that seat {} can make; it is heading {}", test.line,
        passing == 0 ? "no" : "every", test.seat, direction_names[index(player.snake.heading())]);
  }
}

std::optional<std::string> moves_at(const Json& object, const char* key) {
  if (!has_value(object, key)) {
    return std::nullopt;
  }
  const auto* moves = object[key].get_ptr<const std::string*>();
  if (moves == nullptr || !std::ranges::all_of(*moves, is_move)) {
    refuse(R"("{}" must be a string of the moves rdluRDLU and ., such as "uU")", key);
  }
  return *moves;
}

Seat seat_to_move(const Json& object, const Game& game) {
  // `export --positions` draws each board for the bot that moves, whatever seat that had.
  const bool is_exported = object.contains("match_id") && object.contains("bot");
  if (!has_state(object) && (is_exported || !has_value(object, "seat"))) {
    return 0;
  }
  if (!has_value(object, "seat")) {
    refuse(R"(a position with a state needs "seat")");
  }
  const auto last = static_cast<int>(game.seats()) - 1;
  const auto seat = static_cast<Seat>(PlacedJson(object["seat"], "seat").integer(0, last));
  if (!game.is_alive(seat)) {
    refuse("seat {} has no move, since it died in tick {}", seat, game.player(seat).score.died_at);
  }
  return seat;
}

// A misspelt key would leave a test weaker than its author thinks.
void refuse_unknown_keys(const Json& object) {
  constexpr std::array<std::string_view, 6> keys{"allow", "avoid", "seat",
                                                 "name",  "state", "board"};
  // `replay`, `export` and `simulate` print these beside a position.
  constexpr std::array<std::string_view, 11> passed_over{"match_id", "bots",  "bot",       "tick",
                                                         "move",     "place", "version",   "snakes",
                                                         "ferret",   "moves", "algorithms"};
  if (object.contains("rules")) {
    refuse(
        R"(a state must stand under its own key, as in {{"state": ..., "seat": 0, "avoid": "r"}})");
  }
  for (const auto& item : object.items()) {
    const std::string& key = item.key();
    if (std::ranges::count(keys, key) + std::ranges::count(passed_over, key) == 0) {
      refuse("unknown key \"{:.60}\"{}", key, suggestion(key, keys));
    }
  }
}

PositionTest position_test_of(const Json& object, std::int64_t line, const Rules& rules) {
  refuse_unknown_keys(object);
  PositionTest test{.line = line, .state = state_in(object, rules)};
  const Game game(test.state, Random(seed_of_positions));
  test.seat = seat_to_move(object, game);
  require_unfinished(game);
  test.allow = moves_at(object, "allow");
  test.avoid = moves_at(object, "avoid");
  if (!test.allow && !test.avoid) {
    refuse(R"(a position needs "allow" or "avoid", with a string of moves)");
  }
  if (object.contains("name") && object["name"].is_string()) {
    test.name = object["name"].get<std::string>();
  }
  warn_if_no_move_matters(test, game.player(test.seat));
  return test;
}

}  // namespace

std::vector<PositionTest> read_position_tests(const fs::path& file, const Rules& rules) {
  std::vector<PositionTest> tests;
  for_each_object(file, [&](const Json& object, std::int64_t line) {
    tests.push_back(position_test_of(object, line, rules));
  });
  if (tests.empty()) {
    refuse("{} holds no position", file.string());
  }
  return tests;
}

std::vector<PositionAnswer> answer_positions(std::span<const PositionTest> tests,
                                             const Contestant& bot, const MatchSettings& settings,
                                             const Sandbox& sandbox) {
  Launcher launcher(sandbox, Purpose::play);
  LoneWorker worker(launcher, 1);
  Progress progress("checking the positions", std::ssize(tests));
  std::vector<PositionAnswer> answers;
  for (const PositionTest& test : tests) {
    abandon_if_interrupted();
    const Game game(test.state, Random(seed_of_positions));
    const auto [order, report] = worker.ask(game, test.seat, bot, seed_of_positions, settings);
    if (order.forfeit == Death::none) {
      answers.push_back({order.command, passes(test, game.player(test.seat), order.command)});
    } else {
      answers.push_back({.forfeit = fmt::format("{} ({})", name(order.forfeit),
                                                describe(report.forfeit.value_or(Forfeit()))),
                         .last_errors = report.last_errors});
    }
    progress.advance();
  }
  return answers;
}

}  // namespace snakeladder
