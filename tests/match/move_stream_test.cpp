#include "runner/match/move_stream.hpp"

#include <gtest/gtest.h>

namespace snakeladder {
namespace {

std::string moves_in(MoveStream& stream, std::string_view bytes) {
  std::string moves;
  while (const auto move = stream.next_move(bytes)) {
    moves += *move;
  }
  return moves;
}

TEST(MoveStream, ReadsEveryHandshakeInEveryEncodingSplitAnywhere) {
  const std::vector<std::pair<std::string, Encoding>> handshakes{
      {"utf8", Encoding::utf8},       {"utf16", Encoding::utf16le},
      {"utf16ne", Encoding::utf16le}, {"utf16le", Encoding::utf16le},
      {"utf16be", Encoding::utf16be}, {"ucs2", Encoding::utf16le},
      {"ucs2ne", Encoding::utf16le},  {"ucs2le", Encoding::utf16le},
      {"ucs2be", Encoding::utf16be},  {"ascii", Encoding::ascii},
      {"latin1", Encoding::ascii},    {"", Encoding::utf8},
      {"ASCII", Encoding::utf8},      {"ascii\r", Encoding::utf8},
      {"rd", Encoding::utf8}};
  for (const auto& [line, expected] : handshakes) {
    for (const Encoding spoken : {Encoding::ascii, Encoding::utf16le, Encoding::utf16be}) {
      const std::string bytes = encode_ascii(line + "\nr x\nU.", spoken);
      for (std::size_t cut = 0; cut <= bytes.size(); ++cut) {
        MoveStream stream(false, Algorithm::left_wall);
        std::string moves = moves_in(stream, bytes.substr(0, cut));
        moves += moves_in(stream, bytes.substr(cut));
        EXPECT_EQ(moves, "rU.");
        EXPECT_EQ(stream.encoding(), expected) << line;
      }
    }
  }
}

TEST(MoveStream, MeasuresAllThatComesWithTheFirstMove) {
  MoveStream stream(false, Algorithm::left_wall);
  moves_in(stream, "ascii\n42 ");
  moves_in(stream, "round over\nl\n");
  moves_in(stream, "later\n");
  EXPECT_EQ(stream.first_answer().moves, 5);
  EXPECT_EQ(stream.first_answer().other_bytes, 7);
}

TEST(MoveStream, OnlyABotThatSeesTheFerretChoosesItsAlgorithm) {
  for (const bool sees : {false, true}) {
    MoveStream stream(sees, Algorithm::left_wall);
    std::string_view bytes = "utf8\nfrwd";
    stream.next_move(bytes);
    EXPECT_EQ(stream.algorithm(), sees ? Algorithm::forgetful : Algorithm::left_wall);
    stream.next_move(bytes);
    EXPECT_EQ(stream.algorithm(), Algorithm::left_wall);
  }
}

TEST(MoveStream, AllowsExactlyAMebibyteOfOtherBytesInEachTick) {
  const std::string junk(MoveStream::most_skipped_in_a_tick, 'x');
  MoveStream stream(false, Algorithm::left_wall);
  EXPECT_EQ(moves_in(stream, "ascii\n" + junk + "r" + junk + "d" + junk + "xl"), "rd");
  EXPECT_TRUE(stream.flooded());
}

}  // namespace
}  // namespace snakeladder
