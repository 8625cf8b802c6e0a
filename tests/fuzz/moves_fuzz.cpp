// A bot's output gives the same handshake and moves however it is cut into reads.
#include <cstdlib>

#include "runner/match/move_stream.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace snakeladder;
  const std::string_view output(reinterpret_cast<const char*>(data), size);
  const auto read = [&](std::size_t piece) {
    MoveStream stream(size % 2 == 0, Algorithm::left_wall);
    std::string moves;
    for (std::size_t at = 0; at < size; at += piece) {
      for (std::string_view bytes = output.substr(at, piece);
           const auto move = stream.next_move(bytes);) {
        moves += {*move, static_cast<char>(stream.algorithm())};
      }
    }
    return std::pair(moves, stream.encoding());
  };
  if (size > 0 && read(size) != read(1 + data[0] % 5)) {
    std::abort();
  }
  return 0;
}
