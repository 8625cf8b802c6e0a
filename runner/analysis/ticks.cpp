#include "runner/analysis/ticks.hpp"

#include <fmt/compile.h>

#include <algorithm>
#include <array>

#include "runner/base/csv.hpp"
#include "runner/base/json.hpp"

namespace snakeladder {
namespace {

std::vector<Column> tick_columns() {
  return {{"match_id"}, {"tick"}, {"seat"},   {"bot"},   {"version"},       {"x"},
          {"y"},        {"move"}, {"length"}, {"kills"}, {"ferret_visits"}, {"ferret_x"},
          {"ferret_y"}, {"place"}};
}

// `simulate` takes the same letter for a move that was not given.
char letter_or_forfeit(const Order& order) {
  return order.forfeit == Death::none ? letter(order.command) : 'x';
}

// DuckDB fails on a quoted field unless the file's first rows have one too. Such a name may come
// late, so the moves are then quoted from the start.
bool some_name_needs_quotes(const Database& database) {
  return std::ranges::any_of(database.entrants(), [](const Entrant& entrant) {
    return csv_text_field(entrant.name).starts_with('"');
  });
}

Value tick_cell(std::int64_t figure) { return figure; }
Value tick_cell(std::string_view text) { return std::string(text); }

}  // namespace

TickPrinter::TickPrinter(const Database& database, OutputFormat format, int every)
    : settings_(TournamentSettings::of(database)),
      format_(format),
      every_(every),
      quotes_moves_(format == OutputFormat::json ||
                    (format == OutputFormat::csv && some_name_needs_quotes(database))),
      table_(tick_columns(), format) {}

void TickPrinter::print(const MatchRecord& match, SeatSet seats,
                        std::span<const Entrant> entrants) {
  std::vector<Texts> texts;
  texts.reserve(match.seats.size());
  for (const SeatRecord& seat : match.seats) {
    const Entrant& entrant = entrants[index(seat.entrant)];
    texts.push_back({written(entrant.name), written(entrant.version)});
  }
  std::vector<Sight> sights(match.seats.size());
  Playback playback = settings_.playback(match);
  const Game& game = playback.game();
  while ((game.alive() & seats) != 0) {
    const int tick = game.ticks() + 1;
    SeatSet shown = tick % every_ == 0 ? game.alive() & seats : 0;
    for (SeatSet rest = shown; rest != 0;) {
      const Seat seat = pop_seat(rest);
      sights[seat] = sight_of(game, seat);
    }
    if (!playback.advance()) {
      break;
    }
    while (shown != 0) {
      const Seat seat = pop_seat(shown);
      add_row(match, tick, seat, texts[seat], sights[seat],
              letter_or_forfeit(playback.orders()[seat]));
    }
  }
}

void TickPrinter::finish() {
  flush();
  if (format_ == OutputFormat::json && any_row_) {
    print_text("]\n");
  } else {
    table_.finish();
  }
}

TickPrinter::Sight TickPrinter::sight_of(const Game& game, Seat seat) {
  const Geometry& geometry = game.geometry();
  const Player& player = game.player(seat);
  const Cell head = player.snake.head();
  const Cell ferret = game.ferret().pose().cell;
  return {geometry.x(head),           geometry.y(head),   player.score.length, player.score.kills,
          player.score.ferret_visits, geometry.x(ferret), geometry.y(ferret)};
}

std::string TickPrinter::written(const std::string& text) const {
  if (format_ == OutputFormat::csv) {
    return csv_text_field(text);
  }
  return format_ == OutputFormat::json ? json_string(text) : text;
}

void TickPrinter::add_row(const MatchRecord& match, int tick, Seat seat, const Texts& texts,
                          const Sight& sight, char move) {
  constexpr std::size_t bytes_at_once = std::size_t{1} << 16U;
  const std::array quoted_move{'"', move, '"'};
  const std::string_view move_text =
      quotes_moves_ ? std::string_view(quoted_move.data(), 3) : std::string_view(&move, 1);
  // The cells are in the order of tick_columns().
  const auto give_cells_to = [&](const auto& take) {
    take(number(match.id), tick, static_cast<int>(seat), texts.bot, texts.version, sight.x, sight.y,
         move_text, sight.length, sight.kills, sight.ferret_visits, sight.ferret_x, sight.ferret_y,
         match.seats[seat].place);
  };
  if (format_ == OutputFormat::csv) {
    give_cells_to([&](const auto&... cells) {
      fmt::format_to(fmt::appender(rows_),
                     FMT_COMPILE("{},{},{},{},{},{},{},{},{},{},{},{},{},{}\n"), cells...);
    });
  } else if (format_ == OutputFormat::json) {
    give_cells_to([&](const auto&... cells) {
      fmt::format_to(
          fmt::appender(rows_),
          FMT_COMPILE(R"({}{{"match_id": {}, "tick": {}, "seat": {}, "bot": {}, "version": {}, )"
                      R"("x": {}, "y": {}, "move": {}, "length": {}, "kills": {}, )"
                      R"("ferret_visits": {}, "ferret_x": {}, "ferret_y": {}, "place": {}}})"),
          std::string_view(any_row_ ? ",\n " : "["), cells...);
    });
  } else {
    give_cells_to([&](const auto&... cells) { table_.add({tick_cell(cells)...}); });
  }
  any_row_ = true;
  if (rows_.size() > bytes_at_once) {
    flush();
  }
}

void TickPrinter::flush() {
  print_text({rows_.data(), rows_.size()});
  rows_.clear();
}

}  // namespace snakeladder
