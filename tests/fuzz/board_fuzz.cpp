// A board is refused, or it draws back as it was and can be played on.
#include <cstdlib>
#include <sstream>

#include "engine/board_parser.hpp"
#include "engine/frame.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace snakeladder;
  std::istringstream text(std::string(reinterpret_cast<const char*>(data), size));
  std::vector<std::string> rows;
  for (std::string row; std::getline(text, row);) {
    rows.push_back(row);
  }
  try {
    Game game({.apples = 0}, parse_board(rows), Random(size));
    if (draw_rows(game, 0) != rows) {
      std::abort();
    }
    Random random(size);
    for (std::vector<Order> orders(game.seats()); game.ticks() < 8; game.tick(orders)) {
      for (Seat seat = 0; seat < game.seats(); ++seat) {
        orders[seat].command =
            command_after(game.player(seat).command, command_letters[random.below(8)]);
      }
      if (!game.consistent()) {
        std::abort();
      }
    }
  } catch (const std::invalid_argument&) {
    return 0;
  }
  return 0;
}
