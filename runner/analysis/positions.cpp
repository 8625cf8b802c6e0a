#include "runner/analysis/positions.hpp"

#include "engine/frame.hpp"
#include "runner/base/json.hpp"
#include "runner/base/table.hpp"

namespace snakeladder {

void PositionPrinter::print(const MatchRecord& match, SeatSet seats,
                            std::span<const Entrant> entrants) {
  constexpr std::size_t bytes_at_once = std::size_t{1} << 17U;
  std::vector<std::string> bots;
  std::vector<std::string> versions;
  for (const SeatRecord& seat : match.seats) {
    bots.push_back(fmt::format(R"("seat": {}, "bot": {})", bots.size(),
                               json_string(entrants[index(seat.entrant)].name)));
    versions.push_back(json_string(entrants[index(seat.entrant)].version));
  }
  Playback playback = settings_.playback(match);
  const Game& game = playback.game();
  Picture picture(game);
  Frame frame(game.geometry(), picture, Encoding::utf8);
  std::vector<Cell> heads(game.seats());
  while ((game.alive() & seats) != 0) {
    SeatSet movers = (game.ticks() + 1) % every_ == 0 ? game.alive() & seats : 0;
    for (SeatSet rest = movers; rest != 0;) {
      const Seat seat = pop_seat(rest);
      heads[seat] = game.player(seat).snake.head();
    }
    // The frame still shows the board before this tick.
    if (!playback.advance()) {
      break;
    }
    while (movers != 0) {
      const Seat seat = pop_seat(movers);
      const Order& order = playback.orders()[seat];
      if (order.forfeit != Death::none) {
        continue;
      }
      // A board needs no escaping and is most of the output, so it is copied straight into the
      // line.
      lines_ += fmt::format(R"({{"match_id": {}, "tick": {}, {}, "board": [")", number(match.id),
                            game.ticks(), bots[seat]);
      for (std::string_view rows = frame.seen_from(heads[seat]); rows.size() > 1;) {
        const std::size_t end = rows.find('\n');
        lines_.append(rows.substr(0, end)).append(end + 2 < rows.size() ? R"(",")" : "");
        rows.remove_prefix(end + 1);
      }
      lines_ += fmt::format(R"("], "move": "{}", "place": {}, "version": {}}}{})",
                            letter(order.command), match.seats[seat].place, versions[seat], '\n');
      if (lines_.size() > bytes_at_once) {
        flush();
      }
    }
    picture.update(game);
    frame.update(picture);
  }
}

void PositionPrinter::flush() {
  print_text(lines_);
  lines_.clear();
}

}  // namespace snakeladder
