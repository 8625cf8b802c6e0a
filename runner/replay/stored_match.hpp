#pragma once

#include <optional>

#include "runner/stored/author.hpp"

namespace snakeladder {

// These print to standard output.

// The match is animated on a terminal, and otherwise printed frame by frame.
void show_match(const Database& database, MatchId id, double ticks_per_second);
// Shows the board after a tick, and what the stored logs have for that tick. In this and the next,
// an author is shown only the logs of their own bot.
void show_tick(const Database& database, MatchId id, int tick, const std::optional<Author>& author);
void show_logs(const Database& database, MatchId id, const std::optional<Author>& author);

// Gives the position after a tick as one line of JSON. docs/positions.md describes it.
std::string position_line(const Database& database, MatchId id, int tick);

// Gives each line as "[tick 7] text", made printable.
std::string labelled_lines(int tick, std::string_view text);

}  // namespace snakeladder
