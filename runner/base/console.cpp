#include "runner/base/console.hpp"

#include <sys/ioctl.h>
#include <unistd.h>

#include <atomic>
#include <cstdio>
#include <mutex>

#include "runner/base/strings.hpp"
#include "runner/base/unicode.hpp"

namespace snakeladder {
namespace {

std::mutex mutex;
std::vector<std::string> live_lines;
std::size_t rows_shown = 0;
std::atomic<bool> time_on_every_line = false;

void redraw_below(const std::string& text) {
  // Lines are erased one by one, since tmux keeps in its history a screen that is erased whole.
  std::string output = rows_shown > 0 ? "\r\x1b[K" : "";
  for (std::size_t row = 0; row < rows_shown; ++row) {
    output += "\x1b[A\x1b[K";
  }
  output += text;
  // A line that wrapped or scrolled away could not be erased.
  const TerminalSize size = terminal_size(STDERR_FILENO);
  rows_shown = std::min(live_lines.size(), size.rows - 1);
  for (const std::string& line : std::span(live_lines).first(rows_shown)) {
    output.append(cut_to_width(printable(line), size.columns - 1)) += '\n';
  }
  std::fwrite(output.data(), 1, output.size(), stderr);
}

void say_line(std::string_view text, bool with_time) {
  const std::string time = with_time ? describe_time(std::time(nullptr)) + ' ' : "";
  const std::lock_guard lock(mutex);
  redraw_below(time + printable_lines(text) + '\n');
}

}  // namespace

void say_text(std::string_view text) { say_line(text, time_on_every_line); }

void say_with_time(std::string_view text) { say_line(text, true); }

void put_time_on_every_line() { time_on_every_line = true; }

void show_live(std::vector<std::string> lines) {
  const std::lock_guard lock(mutex);
  live_lines = std::move(lines);
  redraw_below("");
}

bool is_terminal(int fd) {
  const char* kind = std::getenv("TERM");
  return isatty(fd) != 0 && (kind == nullptr || std::string_view(kind) != "dumb");
}

TerminalSize terminal_size(int fd) {
  winsize size{};
  if (ioctl(fd, TIOCGWINSZ, &size) != 0 || size.ws_col == 0 || size.ws_row == 0) {
    return {};
  }
  return {size.ws_col, size.ws_row};
}

std::string quoted_tail(std::string_view text, std::size_t most_lines) {
  constexpr std::size_t widest = 300;
  const auto lines = split(text.substr(0, text.find_last_not_of(" \r\n") + 1), '\n');
  std::string tail;
  for (const std::string_view line : std::span(lines).last(std::min(lines.size(), most_lines))) {
    tail.append("\n    | ").append(cut_to_width(printable_lines(line), widest));
  }
  return tail;
}

}  // namespace snakeladder
