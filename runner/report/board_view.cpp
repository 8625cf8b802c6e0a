#include "runner/report/board_view.hpp"

#include <thread>

#include "engine/frame.hpp"
#include "runner/process/descriptor.hpp"
#include "runner/process/interrupts.hpp"
#include "runner/text/console.hpp"
#include "runner/text/strings.hpp"
#include "runner/text/unicode.hpp"

namespace snakeladder {
namespace {

constexpr std::string_view plain = "\x1b[0m";
constexpr std::string_view end_of_line = "\x1b[0m\x1b[K\n";

std::string colour_of(Seat seat) {
  constexpr std::array<int, 8> colours{39, 214, 41, 205, 226, 141, 166, 250};
  return fmt::format("\x1b[0;38;5;{}m", colours[seat % colours.size()]);
}

// A cell is two columns wide, so that the board looks square.
std::string cell_text(const Game& game, const Picture& picture, Cell cell) {
  const Glyph glyph = picture.at(cell);
  for (SeatSet rest = game.occupied().test(cell) ? game.alive() : 0; rest != 0;) {
    if (const Seat seat = pop_seat(rest); game.player(seat).snake.holds(cell)) {
      std::string text = colour_of(seat);
      append_character(text, unicode_glyphs[index(glyph)]);
      return text + ((sides(glyph) & side(Direction::right)) != 0 ? "━" : " ");
    }
  }
  if (cell == game.ferret().pose().cell) {
    return "\x1b[0;1mf ";
  }
  return glyph == Glyph::apple ? "\x1b[0;31m$ " : "\x1b[0;2m. ";
}

}  // namespace

BoardView::BoardView(std::vector<std::string> names, std::FILE* stream, double ticks_per_second)
    : names_(std::move(names)),
      stream_(stream),
      animated_(is_terminal(fileno(stream))),
      pause_(1 / ticks_per_second) {}

std::string BoardView::status_of(const Game& game, Seat seat) const {
  const Score& score = game.player(seat).score;
  return fmt::format("{}: length {}, ferret {}{}", printable(names_[seat]), score.length,
                     score.ferret_visits,
                     score.death == Death::none
                         ? ""
                         : fmt::format(", {} at tick {}", name(score.death), score.died_at));
}

// Cut to the terminal: a picture that scrolled could not be drawn over.
std::string BoardView::in_colour(const Game& game) const {
  const Geometry& geometry = game.geometry();
  const TerminalSize size = terminal_size(fileno(stream_));
  const int width = std::min(geometry.width(), static_cast<int>(size.columns - 1) / 2);
  const int beside = static_cast<int>(size.columns) - 2 * width - 2;
  const int legend_rows = beside >= 30 ? 0 : static_cast<int>(std::min<Seat>(game.seats(), 4));
  const int height =
      std::clamp(static_cast<int>(size.rows) - 2 - legend_rows, 1, geometry.height());
  const bool whole = width == geometry.width() && height == geometry.height();

  std::string text = game.ticks() == 0 ? "\x1b[2J\x1b[H" : "\x1b[H";
  text += fmt::format("tick {}{}{}", game.ticks(),
                      whole ? "" : " (the terminal is too small for the board)", end_of_line);
  const auto legend = [&](Seat seat, std::size_t room) {
    return colour_of(seat).append(cut_to_width(status_of(game, seat), room));
  };
  const Picture picture(game);
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) {
      text += cell_text(game, picture, geometry.cell(x, y));
    }
    if (legend_rows == 0 && static_cast<Seat>(y) < game.seats()) {
      text += " " + legend(y, beside);
    }
    text += end_of_line;
  }
  for (int seat = 0; seat < legend_rows; ++seat) {
    text.append(legend(seat, size.columns - 1)).append(end_of_line);
  }
  return text.append(plain);
}

void BoardView::show(const Game& game) {
  abandon_if_interrupted();
  std::string text;
  if (animated_) {
    text = in_colour(game);
  } else {
    text = fmt::format("tick {}\n{}\n", game.ticks(), joined(draw_rows(game, 0), "\n"));
    for (Seat seat = 0; game.over() && seat < game.seats(); ++seat) {
      text += status_of(game, seat) + '\n';
    }
    text += '\n';
  }
  write_all(fileno(stream_), text, "the board");
  if (animated_) {
    std::this_thread::sleep_for(pause_);
  }
}

}  // namespace snakeladder
