#pragma once

#include <fmt/format.h>

#include <string>
#include <vector>

namespace snakeladder {

// These write progress and warnings to standard error, as printable text. Any thread may call them.

void say_text(std::string_view text);

template <typename... Arguments>
void say(fmt::format_string<Arguments...> message, Arguments&&... arguments) {
  say_text(fmt::format(message, std::forward<Arguments>(arguments)...));
}

// Puts the date and the time of day in front of the text.
void say_with_time(std::string_view text);
// Does so for all later lines, which suits a log that is read the next morning.
void put_time_on_every_line();

// Shows lines at the bottom of a terminal, in place of those shown before. An empty list clears
// them.
void show_live(std::vector<std::string> lines);

struct TerminalSize {
  std::size_t columns = 80;
  std::size_t rows = 24;
};

bool is_terminal(int fd);
TerminalSize terminal_size(int fd);

// Returns the last lines of a bot's output, indented so that they cannot pass for the runner's.
std::string quoted_tail(std::string_view text, std::size_t most_lines = 10);

}  // namespace snakeladder
