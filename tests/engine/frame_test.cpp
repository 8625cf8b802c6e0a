#include "engine/frame.hpp"

#include <gtest/gtest.h>

#include "engine/board_parser.hpp"
#include "tests/engine/games.hpp"

namespace snakeladder {
namespace {

TEST(Frame, AnUpdatedFrameEqualsARedrawnOneInEveryEncoding) {
  for (std::uint64_t seed = 0; seed < 800; ++seed) {
    WildGame wild(seed);
    Game game = wild.start();
    const auto encoding = static_cast<Encoding>(seed / 16 % encoding_count);
    Picture picture(game);
    Frame frame(game.geometry(), picture, encoding);
    while (!game.over()) {
      const Cell head = game.player(std::countr_zero(game.alive())).snake.head();
      Frame redrawn(game.geometry(), Picture(game), encoding);
      ASSERT_EQ(frame.seen_from(head), redrawn.seen_from(head)) << "seed " << seed;
      game.tick(wild.orders(game));
      picture.update(game);
      frame.update(picture);
    }
  }
}

TEST(Frame, EveryFrameParsesBackToItsSnakes) {
  for (std::uint64_t seed = 0; seed < 1000; ++seed) {
    WildGame wild(seed);
    for (Game game = wild.start(); !game.over(); game.tick(wild.orders(game))) {
      std::vector<Body> bodies;
      for (SeatSet rest = game.alive(); rest != 0;) {
        bodies.push_back(game.player(pop_seat(rest)).snake.body());
      }
      std::sort(bodies.begin() + 1, bodies.end(), [](const Body& left, const Body& right) {
        return left.front().cell() < right.front().cell();
      });
      const Position parsed = parse_board(draw_rows(game, std::countr_zero(game.alive())));
      ASSERT_EQ(parsed.snakes, bodies) << "seed " << seed << " tick " << game.ticks();
      ASSERT_EQ(parsed.apples, cells_of(game.apples()));
    }
  }
}

TEST(Frame, HoldsTheProtocolsBytes) {
  const Game game({}, parse_board(std::vector<std::string>{"━═0", "..$", "..."}), Random(0));
  const auto bytes = [&](Encoding encoding) {
    return std::string(Frame(game.geometry(), Picture(game), encoding).seen_from(2));
  };
  EXPECT_EQ(bytes(Encoding::utf8), "━═0\n..$\n...\n\n");
  EXPECT_EQ(bytes(Encoding::ascii), "-=0\n..$\n...\n\n");
  EXPECT_EQ(bytes(Encoding::utf16le).substr(0, 8), std::string("\x01\x25\x50\x25\x30\0\n\0", 8));
  EXPECT_EQ(bytes(Encoding::utf16be).substr(0, 8), std::string("\x25\x01\x25\x50\0\x30\0\n", 8));
}

TEST(BoardParser, NamesWhatNoMatchCouldShow) {
  const std::vector<std::pair<std::vector<std::string>, std::string>> cases{
      {{"━═0.", "...", "...."}, "ragged"},
      {{"━═0.", "....", ".┃.."}, "(1, 2): a stray"},
      {{"━═O.", "....", "...."}, "no `0` head"},
      {{"━═0.", "....", "━═0."}, "second `0`"},
      {{".═0.", "....", "...."}, "fewer than 3"},
      {{"━━0.", "....", "...."}, "without a neck"},
      {{"══0.", "....", "...."}, "not behind its head"},
      {{"╋═0.", "....", "...."}, "only once"},
      {{"0═━━═O.", ".......", "......."}, "not behind its head"},
      {{".┃...", "━╋═0.", ".║...", ".O...", "....."}, "overlap"},
      {{"━═0.", "..x.", "...."}, "(2, 1): not one of"},
      {{"━═0."}, "1 rows"}};
  for (const auto& [rows, cause] : cases) {
    try {
      parse_board(rows);
      ADD_FAILURE() << "accepted: " << cause;
    } catch (const std::invalid_argument& error) {
      EXPECT_NE(std::string(error.what()).find(cause), std::string::npos) << error.what();
    }
  }
}

}  // namespace
}  // namespace snakeladder
