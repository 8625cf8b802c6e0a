#pragma once

#include <fmt/format.h>

#include <string>
#include <vector>

namespace snakeladder {

// Progress and warnings, on standard error. Any thread may call these. All text is made printable.

void say_text(std::string_view text);

template <typename... Arguments>
void say(fmt::format_string<Arguments...> message, Arguments&&... arguments) {
  say_text(fmt::format(message, std::forward<Arguments>(arguments)...));
}

// With the date and the time of day in front.
void say_with_time(std::string_view text);
// From now on all that is said has them, for a log that is read the next morning.
void put_time_on_every_line();

// Lines at the bottom of a terminal that replace the ones shown before; none clears them.
void show_live(std::vector<std::string> lines);

struct TerminalSize {
  std::size_t columns = 80;
  std::size_t rows = 24;
};

bool is_terminal(int fd);
TerminalSize terminal_size(int fd);

// The last lines of a bot's own words, indented so that they cannot pass for the runner's.
std::string quoted_tail(std::string_view text, std::size_t most_lines = 10);

}  // namespace snakeladder
