#include "runner/replay/board_view.hpp"

#include <thread>

#include "engine/frame.hpp"
#include "runner/base/console.hpp"
#include "runner/base/descriptor.hpp"
#include "runner/base/interrupts.hpp"
#include "runner/base/strings.hpp"
#include "runner/base/unicode.hpp"

namespace snakeladder {
namespace {

constexpr std::string_view plain = "\x1b[0m";
constexpr std::string_view end_of_line = "\x1b[0m\x1b[K\n";

int colour_number(Seat seat) {
  constexpr std::array<int, 8> colours{39, 214, 41, 205, 226, 141, 166, 250};
  return colours[seat % colours.size()];
}

std::string colour_of(Seat seat) { return fmt::format("\x1b[0;38;5;{}m", colour_number(seat)); }

std::optional<Seat> holder_of(const Game& game, Cell cell) {
  if (!game.occupied().test(cell)) {
    return std::nullopt;
  }
  for (SeatSet rest = game.alive(); rest != 0;) {
    if (const Seat seat = pop_seat(rest); game.holds(seat, cell)) {
      return seat;
    }
  }
  return std::nullopt;
}

// A cell is two columns wide, so that the board looks square.
std::string cell_text(const Game& game, const Picture& picture, Cell cell) {
  const Glyph glyph = picture.at(cell);
  if (const auto seat = holder_of(game, cell)) {
    std::string text = colour_of(*seat);
    append_character(text, unicode_glyphs[index(glyph)]);
    return text + ((sides(glyph) & side(Direction::right)) != 0 ? "━" : " ");
  }
  if (cell == game.ferret().pose().cell) {
    return "\x1b[0;1mf ";
  }
  return glyph == Glyph::apple ? "\x1b[0;31m$ " : "\x1b[0;2m. ";
}

// On a small terminal, one character shows a cell and the one below it as two blocks of colour.
std::string two_cells_text(const Game& game, int x, int y) {
  constexpr int black = 16;
  constexpr int red = 196;
  constexpr int white = 231;
  constexpr int dark_grey = 235;
  const auto colour_at = [&](int row) {
    if (row == game.geometry().height()) {
      return black;
    }
    const Cell cell = game.geometry().cell(x, row);
    if (const auto seat = holder_of(game, cell)) {
      return colour_number(*seat);
    }
    if (cell == game.ferret().pose().cell) {
      return white;
    }
    return game.apples().test(cell) ? red : dark_grey;
  };
  return fmt::format("\x1b[0;38;5;{};48;5;{}m▀", colour_at(y), colour_at(y + 1));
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

// The picture is cut to fit the terminal, because one that scrolled could not be drawn over.
std::string BoardView::in_colour(const Game& game) const {
  const Geometry& geometry = game.geometry();
  const TerminalSize size = terminal_size(fileno(stream_));
  const int columns = static_cast<int>(size.columns) - 1;
  const int rows = static_cast<int>(size.rows) - 2;
  const bool is_halved = 2 * geometry.width() > columns || geometry.height() + 4 > rows;
  const int width = std::min(geometry.width(), columns);
  // The legend stands beside the board if there is room, and otherwise below it.
  const int beside = columns - 1 - (is_halved ? width : 2 * width);
  const int legend_rows = beside >= 30 ? 0 : static_cast<int>(std::min<Seat>(game.seats(), 4));
  const int board_rows = is_halved ? (geometry.height() + 1) / 2 : geometry.height();
  const int height = std::clamp(rows - legend_rows, 1, board_rows);
  const bool whole = width == geometry.width() && height == board_rows;

  std::string text = has_shown_any_ ? "\x1b[H" : "\x1b[2J\x1b[H";
  text += fmt::format("tick {}{}{}", game.ticks(),
                      whole ? "" : " (the terminal is too small for the board)", end_of_line);
  const auto legend = [&](Seat seat, std::size_t room) {
    return colour_of(seat).append(cut_to_width(status_of(game, seat), room));
  };
  const Picture picture(game);
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) {
      text += is_halved ? two_cells_text(game, x, 2 * y)
                        : cell_text(game, picture, geometry.cell(x, y));
    }
    if (legend_rows == 0 && static_cast<Seat>(y) < game.seats()) {
      text.append(plain).append(" ").append(legend(y, beside));
    }
    text += end_of_line;
  }
  for (int seat = 0; seat < legend_rows; ++seat) {
    text.append(legend(seat, size.columns - 1)).append(end_of_line);
  }
  return text.append(plain);
}

std::string BoardView::in_plain(const Game& game, bool with_figures) const {
  std::string text = fmt::format("tick {}\n{}\n", game.ticks(), joined(draw_rows(game, 0), "\n"));
  if (with_figures) {
    for (Seat seat = 0; seat < game.seats(); ++seat) {
      text += status_of(game, seat) + '\n';
    }
  }
  return text + '\n';
}

void BoardView::show(const Game& game) {
  abandon_if_interrupted();
  const std::string text = animated_ ? in_colour(game) : in_plain(game, game.over());
  write_all(fileno(stream_), text, "the board");
  has_shown_any_ = true;
  if (animated_) {
    std::this_thread::sleep_for(pause_);
  }
}

}  // namespace snakeladder
