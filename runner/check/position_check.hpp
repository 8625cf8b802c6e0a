#pragma once

#include "engine/state.hpp"
#include "runner/match/contestant.hpp"

namespace snakeladder {

// A position in which one seat must make certain moves, or must not.
struct PositionTest {
  std::int64_t line = 0;
  std::string name{};
  State state{};
  Seat seat = 0;
  // These two are as the user wrote them.
  std::optional<std::string> allow{};
  std::optional<std::string> avoid{};
};

struct PositionAnswer {
  std::optional<Command> command{};  // in force after the bot's move; none after a forfeit
  bool ok = false;
  std::string forfeit{};  // what happened, in words
  std::string last_errors{};
};

// Reads and checks the whole file. A `board` alone takes its settings from `rules`. Throws
// std::invalid_argument.
std::vector<PositionTest> read_position_tests(const fs::path& file, const Rules& rules);

// Asks the bot for one move in each position. To the bot, each is the start of a new match.
std::vector<PositionAnswer> answer_positions(std::span<const PositionTest> tests,
                                             const Contestant& bot, const MatchSettings& settings,
                                             const Sandbox& sandbox);

}  // namespace snakeladder
